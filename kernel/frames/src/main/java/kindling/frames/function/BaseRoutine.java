package kindling.frames.function;

import java.io.Serializable;
import kindling.frames.FrameException;
import kindling.frames.spark.Converter;
import kindling.frames.spark.Routine;
import kindling.frames.spark.SparkValues;
import kindling.frames.vector.Misfit;
import kindling.frames.vector.Words;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** What the three kinds of UDF share. */
public abstract sealed class BaseRoutine implements Serializable permits RowRoutine, ColumnRoutine {
  private static final long serialVersionUID = 1L;

  final UserFunction function;

  BaseRoutine(UserFunction function) {
    this.function = function;
  }

  /** Calls the function with no Spark, and checks its result against the declared type. */
  public abstract @Nullable Object callDirectly(@Nullable Object[] arguments);

  /** This object, as Catalyst sees it. */
  public Routine routine() {
    return (Routine) this;
  }

  public String name() {
    return function.name();
  }

  public DataType returnType() {
    return function.returnType();
  }

  public boolean deterministic() {
    return function.deterministic();
  }

  /** Converts single results to Spark's form. */
  public Converter result() {
    Converter writer = SparkValues.writer(returnType());
    return value -> {
      try {
        return writer.convert(value);
      } catch (Misfit e) {
        throw e.explain(name() + " returned");
      }
    };
  }

  FrameException wrongArgument(int index, @Nullable Object given) {
    return new FrameException(
        String.format(
            "Parameter %d of %s has the type %s, but was given %s%s.",
            index + 1,
            name(),
            function.parameters().get(index).getSimpleName(),
            Words.value(given),
            given == null ? "" : " (" + Words.className(given) + ")"));
  }
}
