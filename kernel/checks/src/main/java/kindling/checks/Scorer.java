package kindling.checks;

import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;

/** Runs named checks, and tells the kernel how each one ended. */
public final class Scorer {
  /**
   * A check that finished.
   *
   * @param failure null if it passed
   */
  public record Outcome(String name, double points, @Nullable Throwable failure) {}

  private static final ThreadLocal<Boolean> INSIDE = ThreadLocal.withInitial(() -> false);
  private static volatile Consumer<String> starter = name -> {};
  private static volatile @Nullable Consumer<Outcome> listener;

  private Scorer() {}

  /**
   * Sets who hears that a check begins, and how it ends: {@code Scorer.reportTo(names::add,
   * outcomes::add)}. It works once, so that a cell cannot take the kernel's place.
   */
  public static synchronized void reportTo(Consumer<String> begins, Consumer<Outcome> ends) {
    if (listener != null) {
      throw new IllegalStateException("Checks already report to the kernel.");
    }
    starter = begins;
    listener = ends;
  }

  static void run(String name, double points, Executable body) {
    if (name.isBlank() || !(points >= 0 && Double.isFinite(points))) {
      throw new IllegalArgumentException(
          "A check needs a name and zero or more points, but has \"%s\" and %s."
              .formatted(name, points));
    }
    Consumer<Outcome> kernel = listener;
    boolean nested = INSIDE.get();
    Throwable failure = null;
    if (!nested) {
      starter.accept(name);
    }
    INSIDE.set(true);
    try {
      body.execute();
    } catch (Throwable thrown) {
      // With nobody to report it, a failure must not pass unseen.
      if (kernel == null || nested || stopsTheCell(thrown)) {
        throw ExceptionUtils.asRuntimeException(thrown);
      }
      failure = thrown;
    } finally {
      INSIDE.set(nested);
    }
    if (kernel != null && !nested) {
      kernel.accept(new Outcome(name, points, failure));
    }
  }

  /** An interrupt, an exit or a full heap is not the check's own failure. */
  private static boolean stopsTheCell(Throwable thrown) {
    return thrown instanceof InterruptedException
        || (thrown instanceof Error
            && !(thrown instanceof AssertionError
                || thrown instanceof NotAttempted
                || thrown instanceof StackOverflowError
                || thrown instanceof LinkageError));
  }
}
