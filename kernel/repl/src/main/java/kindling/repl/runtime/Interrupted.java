package kindling.repl.runtime;

/** The user stopped the cell. An error, so that {@code catch (Exception e)} misses it. */
public final class Interrupted extends Error {
  private static final long serialVersionUID = 1;

  /** The cell has stopped. */
  public Interrupted() {
    this("The cell was interrupted. Variables and cached data are kept.");
  }

  /** The cell has stopped, and there is more to say. */
  public Interrupted(String message) {
    super(message);
  }
}
