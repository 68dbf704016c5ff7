package kindling.metrics;

import java.util.List;
import kindling.frames.vector.Words;
import org.apache.spark.sql.SparkSession;

/**
 * What Spark ran while a {@link Recorder} listened.
 *
 * @param stages those that ran
 * @param skipped those that a job needed and found done
 * @param queries those that ended
 * @param complete false if there was more than the recorder keeps
 */
public record Activity(
    List<Job> jobs,
    List<Stage> stages,
    List<Stage> skipped,
    List<Query> queries,
    List<ExecutorState> executors,
    boolean complete) {

  private record Scan(String action, int source) {}

  /** Does some work and tells what it ran: {@code Activity.of(() -> df.count()).shuffles()}. */
  public static Activity of(Runnable work) {
    try (Recorder recorder = new Recorder(SparkSession.active())) {
      work.run();
      return recorder.activity();
    }
  }

  /** The figures of all tasks: {@code activity.totals().shuffleWriteBytes()}. */
  public Totals totals() {
    return jobs.stream().map(Job::totals).reduce(Totals.ZERO, Totals::plus);
  }

  /** When the first job started, in milliseconds since 1970: {@code activity.start()}. */
  public long start() {
    return jobs.stream().mapToLong(Job::start).min().orElse(0);
  }

  /** The time from then to the end of the last job: {@code activity.millis()}. */
  public long millis() {
    return jobs.stream().mapToLong(job -> job.start() + job.millis()).max().orElse(0) - start();
  }

  /** How many tasks can run at once: {@code activity.cores()}. */
  public int cores() {
    return executors.stream().filter(ExecutorState::active).mapToInt(ExecutorState::cores).sum();
  }

  /** The faults that the figures show: {@code activity.advice().isEmpty()}. */
  public List<Advice> advice() {
    return new Adviser(this).advice();
  }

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
        .flatMap(stage -> stage.sources().stream().map(id -> new Scan(stage.job().actionId(), id)))
        .distinct()
        .count();
  }

  /** How many rows queries brought to the driver: {@code activity.rowsCollected()}. */
  public long rowsCollected() {
    return queries.stream().mapToLong(query -> query.rowsCollected().getAsLong()).sum();
  }

  @Override
  public String toString() {
    return String.join(
        ", ",
        Words.count(jobs.size(), "job"),
        Words.count(stages.size(), "stage"),
        Words.count(totals().tasks(), "task"));
  }
}
