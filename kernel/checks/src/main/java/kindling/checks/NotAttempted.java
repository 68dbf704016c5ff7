package kindling.checks;

/** A stub ran. An error, so that a test that expects an exception does not pass on it. */
public final class NotAttempted extends Error {
  private static final long serialVersionUID = 1;

  NotAttempted() {
    super("Write your answer where it says YOUR CODE HERE, then run that cell.");
  }
}
