package kindling.frames.function;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import kindling.frames.FrameException;
import kindling.frames.Lambda0;
import kindling.frames.spark.Calls;
import kindling.frames.spark.InternalValues;
import kindling.frames.spark.Routine;
import kindling.frames.spark.Schemas;
import kindling.frames.table.ColumnReader;
import kindling.frames.table.Tables;
import kindling.frames.vector.Batch;
import kindling.frames.vector.Misfit;
import kindling.frames.vector.Vec;
import kindling.frames.vector.Words;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;
import tech.tablesaw.selection.Selection;

/** A vector UDF: a batch of rows in as columns, and one value for each row out. */
public final class VectorRoutine extends ColumnRoutine implements Routine.OnBatches {
  private static final long serialVersionUID = 1L;

  public VectorRoutine(UserFunction function) {
    super(function);
    if (function.returnType() instanceof StructType struct) {
      Schemas.distinct(struct);
    }
  }

  @Override
  public Function<Batch, Vec> open(List<StructField> columns) {
    Object state = setUp();
    Calls.afterTask(() -> close(state));
    return batch -> {
      BitSet anyNull = new BitSet();
      BitSet nullStructs = new BitSet();
      for (Vec argument : batch.columns()) {
        anyNull.or(argument.nulls());
        if (argument.type() instanceof StructType) {
          nullStructs.or(argument.nulls());
        }
      }
      Object result = call(state, arguments(columns, batch), batch.rows());
      return read(result, batch.rows(), anyNull, nullStructs);
    };
  }

  @Override
  public @Nullable Object callDirectly(@Nullable Object[] given) {
    Object[] arguments = directArguments(given);
    int rows = rows(arguments[0]);
    Object state = setUp();
    try {
      Object result = call(state, arguments, rows);
      read(result, rows, new BitSet(), new BitSet());
      return result;
    } finally {
      close(state);
    }
  }

  private @Nullable Object call(@Nullable Object state, Object[] columns, int rows) {
    List<@Nullable Object> arguments = new ArrayList<>(Arrays.asList(columns));
    if (function.setUp() != null) {
      arguments.add(0, state);
    }
    return invoke(arguments.toArray(), "a batch of", rows);
  }

  private Vec read(@Nullable Object result, int rows, BitSet anyNull, BitSet nullStructs) {
    IntPredicate keepsBlank = row -> !anyNull.get(row);
    if (result instanceof Table table && returnType() instanceof StructType struct) {
      requireRows(struct.isEmpty() ? rows : table.rowCount(), rows);
      List<Vec> fields =
          Tables.readByName(table, struct, keepsBlank, () -> name() + " returned").columns();
      // A frame cannot tell a null struct from a struct of nulls, but the argument can.
      IntPredicate isNull =
          row -> nullStructs.get(row) && fields.stream().allMatch(field -> field.isNull(row));
      return InternalValues.structs(struct, new Batch(fields, rows), isNull);
    }
    Column<?> column = column(result, rows);
    requireRows(column.size(), rows);
    try {
      return ColumnReader.read(column, returnType(), keepsBlank);
    } catch (Misfit e) {
      throw e.explain(name() + " returned");
    }
  }

  private Column<?> column(@Nullable Object result, int rows) {
    if (result instanceof Column<?> column) {
      return column;
    }
    if (result instanceof Selection selection) {
      return BooleanColumn.create(name(), selection, rows);
    }
    if (result instanceof Table) {
      throw new FrameException(
          String.format(
              "%s returned a table, but its declared type is %s. Return one column, or declare"
                  + " fields, as in \"first string, last string\".",
              name(), returnType().catalogString()));
    }
    throw notOneForEachRow("the single value " + Words.value(result), rows);
  }

  private void requireRows(int returned, int rows) {
    if (returned != rows) {
      throw notOneForEachRow(Words.count(returned, "value"), rows);
    }
  }

  private FrameException notOneForEachRow(String returned, int rows) {
    return new FrameException(
        String.format(
            "%s returned %s for a batch of %s. It must return a column with one value for each row."
                + " To reduce a group to one value, use aggregateUdf; to add or drop rows, mapInFrames.",
            name(), returned, Words.count(rows, "row")));
  }

  private @Nullable Object setUp() {
    Lambda0<?> setUp = function.setUp();
    try {
      return setUp == null ? null : setUp.apply();
    } catch (Throwable thrown) {
      throw Failures.explain("The set-up of " + name() + " failed", thrown, "");
    }
  }

  private void close(@Nullable Object state) {
    if (state instanceof AutoCloseable closeable) {
      try {
        closeable.close();
      } catch (Throwable thrown) {
        throw Failures.explain("Closing what " + name() + " set up failed", thrown, "");
      }
    }
  }
}
