package kindling.frames.spark;

import java.util.Optional;
import kindling.frames.FrameException;
import kindling.frames.vector.Vec;
import kindling.frames.vector.Words;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;

/** The settings that frames obeys, read from the session on the driver or from the running task. */
final class Settings {
  static final int DEFAULT_BATCH_ROWS = 10_000;
  static final String MAX_FRAME_SIZE = "spark.kindling.maxFrameSize";
  static final String MAX_GROUP_SIZE = "spark.kindling.maxGroupSize";

  /** A group is held as blocks, as a frame, as the function's result and as that result's copy. */
  private static final int COPIES_OF_A_GROUP = 6;

  private Settings() {}

  /** The rows in a batch that a user's function receives. */
  static int batchRows(SQLConf conf) {
    int rows = conf.arrowMaxRecordsPerBatch();
    return rows > 0 ? rows : Vec.MAX_LENGTH;
  }

  /** The size of the largest group that this JVM hands to a function. */
  static long maxGroupBytes() {
    return size(SQLConf.get(), MAX_GROUP_SIZE)
        .orElseGet(() -> Runtime.getRuntime().maxMemory() / COPIES_OF_A_GROUP);
  }

  static Optional<Long> size(SQLConf conf, String key) {
    String text = conf.getConfString(key, null);
    try {
      return Optional.ofNullable(text).map(JavaUtils::byteStringAsBytes);
    } catch (NumberFormatException e) {
      throw new FrameException(
          key + " is " + Words.value(text) + ", but must be a size such as 500m or 2g.", e);
    }
  }
}
