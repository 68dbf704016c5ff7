package kindling.frames.spark;

import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import kindling.frames.vector.Batch;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** A user's function as Catalyst sees it. Each of the three kinds has an expression of its own. */
public sealed interface Routine extends Serializable {
  String name();

  DataType returnType();

  boolean deterministic();

  /** Throws a {@link FrameException} unless the function can take these columns. */
  void check(List<StructField> arguments);

  /** Called for each row. Generated code calls the function itself, so the JIT can inline it. */
  non-sealed interface OnRows extends Routine {
    Object function();

    /** The public interface whose {@code apply} takes the arguments. */
    Class<?> functionInterface();

    Class<?> parameter(int index);

    /** Turns internal values of a column into what a parameter takes. */
    Converter argument(int index, StructField column);

    /** Turns the function's results into internal values. */
    Converter result();

    @Nullable Object call(List<StructField> columns, @Nullable Object[] arguments);

    /** Explains what the function threw. */
    RuntimeException failure(
        Throwable cause, List<StructField> columns, @Nullable Object[] arguments);
  }

  /** Called for each batch, and returns a value for each row. */
  non-sealed interface OnBatches extends Routine {
    /** Gets ready for one task. The result takes over the batches that it is given. */
    Function<Batch, Vec> open(List<StructField> columns);
  }

  /** Called for each group or window frame, and returns one value. */
  non-sealed interface OnGroups extends Routine {
    /** Takes over the batch and returns an internal value. */
    @Nullable Object reduce(List<StructField> columns, Batch group);
  }
}
