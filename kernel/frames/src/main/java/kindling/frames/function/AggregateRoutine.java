package kindling.frames.function;

import java.util.List;
import kindling.frames.FrameException;
import kindling.frames.spark.Converter;
import kindling.frames.spark.Routine;
import kindling.frames.vector.Batch;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** An aggregate UDF: a whole group in as columns, and one Java value out. */
public final class AggregateRoutine extends ColumnRoutine implements Routine.OnGroups {
  private static final long serialVersionUID = 1L;

  private transient @Nullable Converter writer;

  public AggregateRoutine(UserFunction function) {
    super(function);
  }

  @Override
  public @Nullable Object reduce(List<StructField> columns, Batch group) {
    return convert(invoke(arguments(columns, group), "a group of", group.rows()));
  }

  @Override
  public @Nullable Object callDirectly(@Nullable Object[] given) {
    Object[] arguments = directArguments(given);
    Object result = invoke(arguments, "a group of", rows(arguments[0]));
    convert(result);
    return result;
  }

  private @Nullable Object convert(@Nullable Object result) {
    if (result instanceof Column<?> || result instanceof Table) {
      throw new FrameException(
          name()
              + " returned a whole column or table, but must return one value for the group. For an"
              + " array, return asList(); for one value for each row, use vectorUdf or applyInFrames.");
    }
    // NaN is what Tablesaw computes from no values, where Spark's aggregates give null.
    if ((result instanceof Double || result instanceof Float)
        && Double.isNaN(((Number) result).doubleValue())) {
      return null;
    }
    if (writer == null) {
      writer = result();
    }
    return writer.convertOrNull(result);
  }
}
