package kindling.frames.vector;

import kindling.frames.FrameException;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** A value that a type cannot hold exactly. Whoever knows where it came from explains it. */
public final class Misfit extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The advice is a whole sentence. */
  public Misfit(@Nullable Object value, DataType type, String advice) {
    super(
        String.format(
            "%s%s, which does not fit the type %s. %s",
            Words.value(value),
            value == null ? "" : " (" + Words.className(value) + ")",
            type.catalogString(),
            advice));
  }

  /** Completes a sentence that starts like "squared returned" or "Column v holds". */
  public FrameException explain(String opening) {
    return new FrameException(opening + " " + getMessage());
  }
}
