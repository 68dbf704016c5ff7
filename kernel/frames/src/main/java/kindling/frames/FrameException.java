package kindling.frames;

/**
 * An error whose message says what went wrong and what to do about it. When a task raises it, a
 * Spark action passes it on as the cause of a {@code SparkException}.
 */
public final class FrameException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Makes an error: {@code throw new FrameException("The frame has no rows.")}. */
  public FrameException(String message) {
    super(message);
  }

  /** Makes an error that has a cause: {@code throw new FrameException("Cannot read it.", e)}. */
  public FrameException(String message, Throwable cause) {
    super(message, cause);
  }
}
