package kindling.repl.runtime;

/** Notebook code tried to end the JVM. An error, so that {@code catch (Exception e)} misses it. */
public final class ExitRefused extends Error {
  private static final long serialVersionUID = 1;

  ExitRefused(int status) {
    super(
        "System.exit(%d) would end the kernel and lose every variable, so it only stopped the cell."
                .formatted(status)
            + "\nTo start afresh, use Kernel > Restart.");
  }
}
