package kindling.frames.spark;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import kindling.frames.FrameException;
import kindling.frames.vector.Words;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.TaskFailureListener;

/** Counts what one {@code toFrame} has gathered, and stops it before it can exhaust the driver. */
final class SizeLimit {
  /** The rows are held as batches and then as columns, and the caller needs room to use them. */
  private static final int SHARE_OF_FREE_HEAP = 3;

  private final boolean configured;
  private boolean measured;
  private long limit;
  private long bytes;

  SizeLimit(SQLConf conf) {
    Optional<Long> setting = Settings.size(conf, Settings.MAX_FRAME_SIZE);
    configured = setting.isPresent();
    limit = setting.orElseGet(() -> freeHeap() / SHARE_OF_FREE_HEAP);
  }

  /** The most that the limit can turn out to be. */
  synchronized long ceiling() {
    return configured ? limit : Runtime.getRuntime().maxMemory() / SHARE_OF_FREE_HEAP;
  }

  /** Counts more bytes, and throws if they are too many. */
  synchronized void add(long more) {
    bytes += more;
    if (bytes > limit && !configured && !measured) {
      // The first figure took garbage for live data. Only a collection tells them apart.
      measured = true;
      System.gc();
      limit = Math.max(limit, (freeHeap() + bytes - more) / SHARE_OF_FREE_HEAP);
    }
    if (more > 0 && bytes > limit) {
      throw exceeded(bytes, limit, source(configured));
    }
  }

  /** Counts for the running task of a local master, and gives its bytes back if the task fails. */
  LongConsumer forTask() {
    AtomicLong own = new AtomicLong();
    TaskContext.get()
        .addTaskFailureListener((TaskFailureListener) (task, failure) -> add(-own.get()));
    return more -> {
      own.addAndGet(more);
      add(more);
    };
  }

  synchronized void reset() {
    bytes = 0;
  }

  String source() {
    return source(configured);
  }

  static FrameException exceeded(long bytes, long limit, String source) {
    String seen = Words.bytes(bytes);
    String allowed = Words.bytes(limit);
    // The job stops as it passes the limit, so the two often round to the same figure.
    String comparison =
        seen.equals(allowed) ? "more than the limit of" : "at least " + seen + ", and the limit is";
    return stopped(String.format("the rows take %s %s (%s)", comparison, allowed, source));
  }

  static FrameException stopped(String reason) {
    return new FrameException(
        "toFrame stopped: "
            + reason
            + ". A frame must fit in the driver's memory. Make the data smaller in Spark first, with"
            + " select, filter, groupBy, limit or sample, or work on it in pieces with applyInFrames"
            + " or mapInFrames.");
  }

  private static String source(boolean configured) {
    return configured ? Settings.MAX_FRAME_SIZE : "a third of the driver's free memory";
  }

  private static long freeHeap() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.maxMemory() - (runtime.totalMemory() - runtime.freeMemory());
  }
}
