package kindling.metrics;

import java.util.List;

/**
 * One attempt at a stage, or a stage that was skipped.
 *
 * @param shuffle the id of the shuffle that it writes, or {@link #NO_SHUFFLE}
 * @param parents the stages whose shuffles it reads
 * @param broadcasts the stages whose results it was sent
 * @param partitions how many its RDD has. An action such as {@code first} runs fewer tasks
 * @param steps its operators, in the order that rows pass through them
 * @param sources the ids of the RDDs that it read from their origin, not from a cache or shuffle
 */
public record Stage(
    int id,
    Job job,
    boolean skipped,
    int shuffle,
    List<Integer> parents,
    List<Integer> broadcasts,
    int partitions,
    List<Step> steps,
    List<Integer> sources,
    List<CacheUse> caches,
    long millis,
    Totals totals,
    List<Task> tasks) {
  /** The shuffle of a stage that gives its job's result. */
  public static final int NO_SHUFFLE = -1;

  /** An operator, or a transformation of an RDD. */
  public record Step(String name, boolean cached, boolean userCode) {}

  /**
   * A cache that the stage read or filled, as it stood when the stage ended.
   *
   * @param hit whether all of it was there when the stage began
   * @param stored how many of its partitions it held
   */
  public record CacheUse(
      int rdd,
      String name,
      boolean hit,
      boolean wantsMemory,
      int partitions,
      int stored,
      long memoryBytes,
      long diskBytes) {}

  /** Whether it writes a shuffle: {@code stage.shuffles()}. */
  public boolean shuffles() {
    return shuffle != NO_SHUFFLE;
  }

  /** Whether it ran a task for each of its partitions: {@code stage.ranWhole()}. */
  public boolean ranWhole() {
    return !skipped && totals.tasks() - totals.failedTasks() >= partitions;
  }

  @Override
  public String toString() {
    return "Stage %d of job %d: %s".formatted(id, job.id(), skipped ? "skipped" : totals);
  }
}
