package kindling.metrics;

import java.util.List;
import java.util.function.LongSupplier;

/**
 * What Spark ran while a {@link Recorder} listened.
 *
 * @param complete false if there was more than the recorder keeps
 */
public record Activity(List<Job> jobs, List<Stage> stages, List<Query> queries, boolean complete) {
  /** The query of a job that belongs to none, as an RDD's does. */
  public static final long NO_QUERY = -1;

  /**
   * One job.
   *
   * @param action the method that started it, such as "collect"
   */
  public record Job(int id, long query, String action) {}

  /**
   * A stage that ran. Skipped ones are left out.
   *
   * @param shuffles whether it wrote a shuffle
   * @param sources the ids of the RDDs that it read from their origin, not from a cache or shuffle
   */
  public record Stage(int id, Job job, boolean shuffles, List<Integer> sources) {}

  /**
   * One SQL execution that succeeded.
   *
   * @param rowsCollected how many rows came to the driver. Spark keeps no such figure for {@code
   *     collect} and its relatives, so for those, asking runs the query's last stage again
   */
  public record Query(long id, String action, LongSupplier rowsCollected) {}

  private record Scan(long query, int job, int source) {}

  /** How many shuffles were written: {@code activity.shuffles()}. */
  public long shuffles() {
    return stages.stream().filter(Stage::shuffles).map(Stage::id).distinct().count();
  }

  /**
   * How many times a source was read: {@code activity.scans()}. A query may go over a source in
   * several jobs, to take a few rows or to sample for a sort, and that counts once.
   */
  public long scans() {
    return stages.stream()
        .flatMap(stage -> stage.sources.stream().map(source -> scan(stage.job, source)))
        .distinct()
        .count();
  }

  private static Scan scan(Job job, int source) {
    return new Scan(job.query, job.query == NO_QUERY ? job.id : 0, source);
  }

  /** How many rows queries brought to the driver: {@code activity.rowsCollected()}. */
  public long rowsCollected() {
    return queries.stream().mapToLong(query -> query.rowsCollected.getAsLong()).sum();
  }
}
