package kindling.frames.function;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import kindling.frames.Frame;
import kindling.frames.ObjectColumn;
import kindling.frames.spark.InternalValues;
import kindling.frames.spark.Schemas;
import kindling.frames.table.ColumnMaker;
import kindling.frames.table.ColumnReader;
import kindling.frames.table.Columns;
import kindling.frames.table.QuickStringColumns;
import kindling.frames.table.Tables;
import kindling.frames.vector.Batch;
import kindling.frames.vector.Casts;
import kindling.frames.vector.Misfit;
import kindling.frames.vector.Vec;
import kindling.frames.vector.Words;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/**
 * What vector and aggregate UDFs share: their arguments are Tablesaw columns, or frames for
 * structs.
 */
abstract sealed class ColumnRoutine extends BaseRoutine permits VectorRoutine, AggregateRoutine {
  private static final long serialVersionUID = 1L;

  ColumnRoutine(UserFunction function) {
    super(function);
  }

  public void check(List<StructField> columns) {
    function.requireArguments(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      DataType type = columns.get(i).dataType();
      Class<?> parameter = function.parameters().get(i);
      Class<?> arrivesAs = type instanceof StructType ? Frame.class : ColumnMaker.classOf(type);
      if (takesFrame(parameter, type)) {
        Schemas.distinct((StructType) type);
      } else if (!parameter.isAssignableFrom(ColumnMaker.classOf(type))
          && parameter != ObjectColumn.class
          && widened(parameter, type).isEmpty()) {
        throw function.mismatch(i, columns.get(i), arrivesAs);
      }
    }
  }

  /** Turns a batch, which it takes over, into the function's arguments. */
  Object[] arguments(List<StructField> columns, Batch batch) {
    Object[] arguments = new Object[columns.size()];
    Arrays.setAll(arguments, i -> argument(i, columns.get(i), batch.column(i)));
    return arguments;
  }

  /** Checks the arguments of a direct call, and converts them as Spark's columns would be. */
  Object[] directArguments(@Nullable Object[] given) {
    function.requireArguments(given.length);
    Object[] arguments = new Object[given.length];
    for (int i = 0; i < given.length; i++) {
      Class<?> parameter = function.parameters().get(i);
      Object value = given[i];
      if (value != null && parameter.isInstance(value)) {
        arguments[i] = value;
      } else if (value instanceof Table table && parameter == Frame.class) {
        arguments[i] = Frame.from(table);
      } else if (value instanceof Column<?> column
          && (parameter == ObjectColumn.class
              || widened(parameter, Columns.type(column)).isPresent())) {
        arguments[i] = argument(i, Columns.field(column), ColumnReader.read(column));
      } else {
        throw wrongArgument(i, value);
      }
    }
    return arguments;
  }

  /** Calls the function. {@code on} is like "a batch of". */
  @Nullable Object invoke(@Nullable Object[] arguments, String on, int rows) {
    try {
      return function.invoke(arguments);
    } catch (Throwable thrown) {
      throw Failures.explain(
          name() + " failed on " + on + " " + Words.count(rows, "row"), thrown, "");
    }
  }

  static int rows(Object argument) {
    return argument instanceof Table table ? table.rowCount() : ((Column<?>) argument).size();
  }

  private Object argument(int index, StructField field, Vec values) {
    Class<?> parameter = function.parameters().get(index);
    if (parameter == ObjectColumn.class) {
      return ColumnMaker.exact(field, values);
    }
    if (takesFrame(parameter, field.dataType())) {
      return Tables.frame((StructType) field.dataType(), InternalValues.fields(values));
    }
    DataType type = widened(parameter, field.dataType()).orElse(field.dataType());
    try {
      Column<?> column =
          ColumnMaker.make(Schemas.field(field.name(), type), Casts.to(type, values));
      ColumnMaker.requireReadable(
          column,
          () -> "Declare the parameter of " + name() + " as an ObjectColumn to read it exactly");
      return QuickStringColumns.quicken(column);
    } catch (Misfit e) {
      throw e.explain(name() + " was given");
    }
  }

  private static boolean takesFrame(Class<?> parameter, DataType type) {
    return type instanceof StructType && parameter.isAssignableFrom(Frame.class);
  }

  private static Optional<DataType> widened(Class<?> parameter, DataType from) {
    return ColumnMaker.typeOf(parameter)
        .filter(to -> from instanceof NullType || Casts.widens(from, to));
  }
}
