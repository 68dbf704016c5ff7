package kindling.frames.embed;

import org.apache.spark.scheduler.SparkListenerEvent;

/**
 * Posted on Spark's listener bus each time {@code toFrame} succeeds, inside its SQL execution. A
 * {@code SparkListener} receives it in {@code onOtherEvent}. Under a local master the rows never
 * become task results, so no task metric shows them.
 *
 * @param executionId the SQL execution that collected the rows
 * @param rows how many rows reached the driver
 * @param bytes about how much heap they take
 */
public record FrameCollected(long executionId, long rows, long bytes)
    implements SparkListenerEvent {
  /** Keeps the event out of Spark's event log, whose readers do not know it. */
  @Override
  public boolean logEvent() {
    return false;
  }
}
