package kindling.metrics;

import java.util.List;
import kindling.metrics.spark.Listener;
import org.apache.spark.sql.SparkSession;

/** The little that is kept of a session's work when no {@link Recorder} is open. */
public final class History {
  private final Listener listener;

  /** Starts a session's history, which otherwise starts when first asked for. */
  public static void start(SparkSession spark) {
    Listener.of(spark);
  }

  /** A view of a session's history: {@code new History(spark).jobs()}. */
  public History(SparkSession spark) {
    listener = Listener.of(spark);
  }

  /** The latest 200 jobs, oldest first: {@code history.jobs()}. */
  public List<Job> jobs() {
    return listener.jobs();
  }

  /** The executors, with those that have gone: {@code history.executors()}. */
  public List<ExecutorState> executors() {
    return listener.executors();
  }

  /**
   * Makes {@link #progress} count the jobs that start from now: {@code history.resetProgress()}.
   */
  public void resetProgress() {
    listener.resetProgress();
  }

  /** Never waits, so it can lag a little: {@code history.progress().tasks()}. */
  public Progress progress() {
    return listener.progress();
  }

  /** Waits until all that Spark has done is counted: {@code history.catchUp()}. */
  public void catchUp() {
    listener.catchUp();
  }
}
