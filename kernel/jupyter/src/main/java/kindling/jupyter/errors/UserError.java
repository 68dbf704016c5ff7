package kindling.jupyter.errors;

/** Something that the user asked of the kernel cannot be done. The message stands alone. */
public final class UserError extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The message says what happened and what to do. */
  public UserError(String message) {
    super(message);
  }
}
