package kindling.metrics;

import kindling.metrics.spark.Listener;
import kindling.metrics.spark.Recording;
import org.apache.spark.sql.SparkSession;

/** Keeps the details of what starts from its creation until it is closed, up to a bound. */
public final class Recorder implements AutoCloseable {
  private final Listener listener;
  private final Recording recording;

  /** Starts to record: {@code try (var recorder = new Recorder(spark)) { ... }}. */
  public Recorder(SparkSession spark) {
    listener = Listener.of(spark);
    recording = listener.open();
  }

  /** What has run so far: {@code recorder.activity().shuffles()}. */
  public Activity activity() {
    return listener.activity(recording);
  }

  /** Stops recording: {@code recorder.close()}. */
  @Override
  public void close() {
    listener.close(recording);
  }
}
