package kindling.frames.table;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import kindling.frames.Frame;
import kindling.frames.FrameException;
import kindling.frames.spark.Schemas;
import kindling.frames.spark.SparkValues;
import kindling.frames.spark.Structs;
import kindling.frames.vector.Batch;
import kindling.frames.vector.EachColumn;
import kindling.frames.vector.Misfit;
import kindling.frames.vector.Rows;
import kindling.frames.vector.Vec;
import kindling.frames.vector.Words;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** Turns whole tables into batches and back. */
public final class Tables {
  private Tables() {}

  /** Makes a frame that takes over the batch. The schema's names must be known to be distinct. */
  public static Frame frame(StructType schema, Batch batch) {
    Frame frame = Frame.create();
    StructField[] fields = schema.fields();
    for (int i = 0; i < fields.length; i++) {
      frame.internalAddWithoutValidation(ColumnMaker.make(fields[i], batch.column(i)));
    }
    return frame;
  }

  /** Makes a frame of rows from outside, whose names are yet to be checked. */
  public static Frame frame(Rows rows) {
    return frame(Schemas.distinct(rows.schema()), rows.batch());
  }

  /** Makes a frame with a table's name and what {@code change} makes of each of its columns. */
  public static Frame map(Table table, UnaryOperator<Column<?>> change) {
    return map(table, table.rowCount(), change);
  }

  private static Frame map(Table table, int rows, UnaryOperator<Column<?>> change) {
    requireEvenLengths(table);
    Frame frame = Frame.create(table.name());
    each(table.columns(), rows, change).forEach(frame::internalAddWithoutValidation);
    return frame;
  }

  static <T> List<T> each(List<Column<?>> columns, int rows, Function<Column<?>, T> change) {
    return EachColumn.map(columns.size(), rows, i -> change.apply(columns.get(i)));
  }

  /** Copies the given rows in the given order. A row of -1 is all missing. */
  public static Frame take(Table table, int[] rows) {
    return map(table, rows.length, column -> Columns.take(column, rows));
  }

  /** Adds a column that the user did not name, with underscores after its name if that is taken. */
  public static Frame addUnderFreeName(Frame frame, Column<?> column) {
    while (frame.containsColumn(column.name())) {
      column.setName(column.name() + "_");
    }
    return frame.addColumns(column);
  }

  /** Finds a column by name without asking whether its Tablesaw class could read it. */
  public static Column<?> column(Table table, String name) {
    return table.column(table.columnIndex(name));
  }

  public static List<Column<?>> columns(Table table, String... names) {
    return Arrays.stream(names).<Column<?>>map(name -> column(table, name)).toList();
  }

  public static StructType schema(Table table) {
    return new StructType(table.columns().stream().map(Columns::field).toArray(StructField[]::new));
  }

  /** Copies a table in its own types. */
  public static Rows read(Table table) {
    requireEvenLengths(table);
    List<Vec> columns = each(table.columns(), table.rowCount(), ColumnReader::read);
    return new Rows(schema(table), new Batch(columns, table.rowCount()));
  }

  /** Copies a table into a schema's types, column by column. The schema may rename columns. */
  public static Batch readInOrder(Table table, StructType schema) {
    List<String> names = table.columnNames();
    if (names.size() != schema.size()) {
      throw new FrameException(
          String.format(
              "The table has the columns %s, but the schema has %s. It must name each column once.",
              names, Arrays.toString(schema.fieldNames())));
    }
    int[] positions = Schemas.positions(names, schema);
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] >= 0 && positions[i] != i) {
        throw new FrameException(
            String.format(
                "The column %s is number %d in the table but number %d in the schema. They are"
                    + " matched by position, so put them in one order, as reorderColumns does.",
                names.get(positions[i]), positions[i] + 1, i + 1));
      }
    }
    return read(
        table,
        schema,
        IntStream.range(0, names.size()).toArray(),
        row -> false,
        () -> "The table has");
  }

  /**
   * Copies a function's result into its declared schema, matching columns by name. {@code returned}
   * opens any error, as in "split returned".
   */
  public static Batch readByName(
      Table table, StructType schema, IntPredicate keepsBlank, Supplier<String> returned) {
    List<String> names = Lists.transform(table.columns(), Column::name);
    int[] positions = Schemas.positions(names, schema);
    boolean matches = names.size() == positions.length;
    for (int position : positions) {
      matches &= position >= 0;
    }
    if (!matches) {
      throw new FrameException(returned.get() + " " + mismatch(names, schema, positions));
    }
    return read(table, schema, positions, keepsBlank, returned);
  }

  /** Converts rows of Java values, which are matched by name if they have names. */
  public static Batch readRows(StructType schema, List<Row> rows) {
    List<@Nullable Object[]> values = new ArrayList<>();
    for (Row row : rows) {
      try {
        values.add(Structs.values(row, schema));
      } catch (Misfit e) {
        throw e.explain("Row " + (values.size() + 1) + " is");
      }
    }
    List<Vec> columns = new ArrayList<>();
    for (StructField field : schema.fields()) {
      int index = columns.size();
      Supplier<Vec> column =
          () -> SparkValues.vector(field.dataType(), values.size(), row -> values.get(row)[index]);
      columns.add(checked(field, column, () -> "A row has"));
    }
    return new Batch(columns, rows.size());
  }

  /** Tablesaw's columns can be changed one by one, and it takes the first one's size for all. */
  public static void requireEvenLengths(Table table) {
    for (Column<?> column : table.columns()) {
      requireLength(column, table.rowCount());
    }
  }

  /** Refuses a column that does not have one value for each row. */
  public static void requireLength(Column<?> column, int rows) {
    if (column.size() != rows) {
      throw new FrameException(
          String.format(
              "The column %s has %s, but the table has %s.%s",
              column.name(),
              Words.count(column.size(), "value"),
              Words.count(rows, "row"),
              column.isEmpty() || column.countMissing() < column.size()
                  ? ""
                  : " A call such as LongColumn.create(name, 5) makes five missing values, not"
                      + " the value 5. For one row of values, use Frame.oneRow."));
    }
  }

  private static Batch read(
      Table table,
      StructType schema,
      int[] positions,
      IntPredicate keepsBlank,
      Supplier<String> has) {
    requireEvenLengths(table);
    List<Vec> columns = new ArrayList<>(positions.length);
    for (StructField field : schema.fields()) {
      Column<?> column = table.column(positions[columns.size()]);
      columns.add(
          checked(field, () -> ColumnReader.read(column, field.dataType(), keepsBlank), has));
    }
    return new Batch(columns, table.rowCount());
  }

  private static Vec checked(StructField field, Supplier<Vec> read, Supplier<String> has) {
    try {
      Vec values = read.get();
      if (values.hasNulls() && !field.nullable()) {
        throw new Misfit(null, field.dataType(), "The schema declares the column NOT NULL.");
      }
      return values;
    } catch (Misfit e) {
      throw e.explain(has.get() + ", in the column " + field.name() + ",");
    }
  }

  private static String mismatch(List<String> names, StructType schema, int[] positions) {
    List<String> missing = new ArrayList<>();
    List<String> unexpected = new ArrayList<>(names);
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] < 0) {
        missing.add(schema.fieldNames()[i]);
      } else {
        unexpected.remove(names.get(positions[i]));
      }
    }
    return "a table whose columns do not match the declared schema."
        + (missing.isEmpty() ? "" : " Missing: " + String.join(", ", missing) + ".")
        + (unexpected.isEmpty() ? "" : " Unexpected: " + String.join(", ", unexpected) + ".")
        + " Columns are matched by name: use assign or setName to name one, and selectColumns to"
        + " leave some out.";
  }
}
