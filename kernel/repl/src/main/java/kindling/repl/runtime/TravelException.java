package kindling.repl.runtime;

import org.jspecify.annotations.Nullable;

/** A function cannot run on executors as written. The message stands alone. */
public final class TravelException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** An error with a message for the student. */
  public TravelException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** The function assigns to the variable with this key. */
  public static TravelException assignment(String key) {
    return new TravelException(
        """
        This function assigns to %s, but Spark runs it on copies, so the notebook would never see \
        the change.
        To count or sum across tasks, use an accumulator: var total = sc.sc().longAccumulator(); \
        then total.add(1) in the function."""
            .formatted(Names.asWritten(key)),
        null);
  }

  static TravelException outsideFunction(String key) {
    return new TravelException(
        """
        Spark called code that reads %s, but that code is not a function made for Spark, so the \
        variable did not travel with it.
        In a getter, compareTo or toString, keep the value in a field. For a comparator, cast it: \
        (Comparator<T> & java.io.Serializable) (a, b) -> ..."""
            .formatted(Names.asWritten(key)),
        null);
  }

  static TravelException notCarried(String key) {
    return new TravelException(
        """
        This function reads %1$s by a route that could not be seen when it was made, such as \
        reflection, so the variable did not travel with it.
        Use %1$s in the function's own body."""
            .formatted(Names.asWritten(key)),
        null);
  }
}
