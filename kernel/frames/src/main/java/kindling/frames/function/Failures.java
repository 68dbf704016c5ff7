package kindling.frames.function;

import kindling.frames.FrameException;

/** Wraps whatever a user's function throws. */
final class Failures {
  private Failures() {}

  /** {@code what} is like "squared failed on id = 3". The advice may be empty. */
  static FrameException explain(String what, Throwable thrown, String advice) {
    String reason =
        thrown instanceof FrameException
            ? thrown.getMessage()
            : thrown.getClass().getSimpleName()
                + (thrown.getMessage() == null ? "" : ": " + thrown.getMessage());
    String message = what + ": " + reason + (advice.isEmpty() ? "" : "\n" + advice);
    if (thrown instanceof VirtualMachineError) {
      // Spark ends the JVM, which may be the driver's, if it finds such an error among the causes.
      FrameException failure = new FrameException(message);
      failure.addSuppressed(thrown);
      return failure;
    }
    return new FrameException(message, thrown);
  }
}
