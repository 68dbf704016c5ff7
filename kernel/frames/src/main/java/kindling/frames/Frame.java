package kindling.frames;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import kindling.frames.spark.ArrowBatches;
import kindling.frames.spark.ArrowFiles;
import kindling.frames.spark.ArrowImport;
import kindling.frames.spark.Schemas;
import kindling.frames.table.ColumnMaker;
import kindling.frames.table.ColumnReader;
import kindling.frames.table.Columns;
import kindling.frames.table.FrameReader;
import kindling.frames.table.Join;
import kindling.frames.table.Splitting;
import kindling.frames.table.Statistics;
import kindling.frames.table.Tables;
import kindling.frames.vector.Rows;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.NumericColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;
import tech.tablesaw.joining.JoinType;

/**
 * A Tablesaw table that remembers its Spark schema: Kindling's counterpart of a pandas DataFrame.
 * Columns that are carried through its filters, sorts and joins go back to Spark exactly as they
 * came.
 */
public final class Frame extends FrameSummaries {
  private static final int HEAD_ROWS = 5;

  private Frame(@Nullable String name) {
    super(name);
  }

  /** Makes a frame with no columns: {@code Frame.create()}. */
  public static Frame create() {
    return new Frame(null);
  }

  /** Makes a frame with no columns: {@code Frame.create("trips")}. */
  public static Frame create(@Nullable String name) {
    return new Frame(name);
  }

  /** Makes a frame of these very columns, not copies: {@code Frame.create(ids, fares)}. */
  public static Frame create(Column<?>... columns) {
    return create().addColumns(columns);
  }

  /** Makes a frame of these very columns, not copies: {@code Frame.create(List.of(ids, fares))}. */
  public static Frame create(Collection<Column<?>> columns) {
    return create(columns.stream());
  }

  /**
   * Makes a frame of these very columns, not copies: {@code Frame.create(Stream.of(ids, fares))}.
   */
  public static Frame create(Stream<Column<?>> columns) {
    return create(null, columns);
  }

  /** Makes a frame of these very columns, not copies: {@code Frame.create("trips", ids, fares)}. */
  public static Frame create(@Nullable String name, Column<?>... columns) {
    return create(name).addColumns(columns);
  }

  /**
   * Makes a frame of these very columns, not copies: {@code Frame.create("trips", List.of(ids,
   * fares))}.
   */
  public static Frame create(@Nullable String name, Collection<Column<?>> columns) {
    return create(name, columns.stream());
  }

  /**
   * Makes a frame of these very columns, not copies: {@code Frame.create("trips", Stream.of(ids,
   * fares))}.
   */
  public static Frame create(@Nullable String name, Stream<Column<?>> columns) {
    return create(name, columns.toArray(Column<?>[]::new));
  }

  /** Makes a frame of rows: {@code Frame.of("id long, v double", row(1, 2.5), row(2, null))}. */
  public static Frame of(String schema, Row... rows) {
    return of(Schemas.parseColumns(schema), rows);
  }

  /** Makes a frame of rows: {@code Frame.of(df.schema(), row(1, 2.5))}. */
  public static Frame of(StructType schema, Row... rows) {
    return Tables.frame(new Rows(schema, Tables.readRows(Schemas.declared(schema), List.of(rows))));
  }

  /**
   * Makes one row from names and values in turn: {@code Frame.oneRow("id", key.get(0), "mean",
   * v.mean())}. NaN, which is what Tablesaw computes from no values, is taken as missing.
   */
  public static Frame oneRow(@Nullable Object... namesAndValues) {
    Frame frame = create();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      if (!(namesAndValues[i] instanceof String name) || i + 1 == namesAndValues.length) {
        throw new FrameException(
            "oneRow takes names and values in turn, as in oneRow(\"id\", 1, \"mean\", 2.5), but"
                + " was given "
                + Arrays.toString(namesAndValues)
                + ".");
      }
      Object value = namesAndValues[i + 1];
      Column<?> column = Columns.of(name, Collections.singletonList(value));
      boolean nan = column instanceof NumericColumn<?> && column.isMissing(0);
      frame.addColumns(nan ? column.setMissing(0) : column);
    }
    return frame;
  }

  /** Reads a file with Tablesaw, which guesses its types: {@code Frame.read().csv("trips.csv")}. */
  public static FrameReader read() {
    return new FrameReader();
  }

  /** Copies any table: {@code Frame.from(table)}. */
  public static Frame from(Table table) {
    return Tables.map(table, Columns::copy);
  }

  /**
   * Splits each string at a separator, which is plain text: {@code Frame.split(names, " ", "first",
   * "last")}. Absent parts are null, and the last column takes all that remains.
   */
  public static Frame split(StringColumn strings, String separator, String... names) {
    if (separator.isEmpty() || names.length == 0) {
      throw new FrameException(
          "split needs a separator and a name for each part: split(s, \" \", \"first\", \"last\").");
    }
    return Tables.frame(Splitting.split(strings, separator, names));
  }

  /** Copies Arrow vectors, which stay the caller's to close: {@code Frame.fromArrow(root)}. */
  public static Frame fromArrow(VectorSchemaRoot root) {
    return Tables.frame(ArrowImport.read(root));
  }

  /** Reads an Arrow IPC file or stream: {@code Frame.readArrow(Path.of("trips.arrow"))}. */
  public static Frame readArrow(Path file) {
    return Tables.frame(ArrowFiles.read(file));
  }

  /** Copies the frame into Arrow vectors: {@code try (var root = f.toArrow(allocator)) { ... }}. */
  public VectorSchemaRoot toArrow(BufferAllocator allocator) {
    Rows rows = Tables.read(this);
    return ArrowBatches.toRoot(rows.schema(), rows.batch(), allocator);
  }

  /**
   * Writes an Arrow IPC file, replacing any that is there: {@code
   * f.writeArrow(Path.of("f.arrow"))}.
   */
  public void writeArrow(Path file) {
    ArrowFiles.write(Tables.read(this), file);
  }

  /** The schema that {@code toSpark} would give: {@code f.schema().toDDL()}. */
  public StructType schema() {
    return Tables.schema(this);
  }

  /**
   * Reads any column exactly, with null for missing: {@code ObjectColumn<List<Integer>> ages =
   * f.objectColumn("ages")}. For a column that has a Tablesaw class, the result is a copy.
   */
  @SuppressWarnings("unchecked") // The caller knows the column's type.
  public <T> ObjectColumn<T> objectColumn(String name) {
    Column<?> column = Tables.column(this, name);
    return column instanceof ObjectColumn<?>
        ? (ObjectColumn<T>) column
        : ColumnMaker.exact(Columns.field(column), ColumnReader.read(column));
  }

  /**
   * Makes a new frame with one more column, or with this one in place of a column of that name:
   * {@code f.assign("v", v.subtract(v.mean()))}.
   */
  public Frame assign(String name, Column<?> column) {
    Column<?> copy = Columns.take(column, null, name);
    if (columnCount() > 0) {
      Tables.requireLength(copy, rowCount());
    }
    Frame assigned =
        Tables.map(
            this, old -> old.name().equalsIgnoreCase(copy.name()) ? copy : Columns.copy(old));
    return assigned.containsColumn(copy) ? assigned : assigned.addColumns(copy);
  }

  /** Keeps the rows whose keys are in both tables: {@code trips.merge(zones, "zone_id")}. */
  public Frame merge(Table other, String... keys) {
    return merge(other, JoinType.INNER, keys);
  }

  /**
   * Joins as pandas does: {@code trips.merge(zones, JoinType.LEFT_OUTER, "zone_id")}. Null keys
   * match each other, and other columns that share a name gain {@code _x} and {@code _y}.
   */
  public Frame merge(Table other, JoinType how, String... keys) {
    return Join.merge(this, other, how, keys);
  }

  /** The first five rows: {@code f.head()}. */
  public Frame head() {
    return head(HEAD_ROWS);
  }

  /** The first rows, or all but the last ones if the count is negative: {@code f.head(10)}. */
  public Frame head(int count) {
    return first(count < 0 ? Math.max(rowCount() + count, 0) : count);
  }

  /** The count, mean, spread and quartiles of each number column: {@code f.describe()}. */
  public Frame describe() {
    return Statistics.describe(this);
  }

  /** Counts each value, most frequent first and without nulls: {@code f.valueCounts("payment")}. */
  public Frame valueCounts(String... names) {
    return Statistics.valueCounts(
        names.length == 0 ? columns() : Tables.columns(this, names), rowCount());
  }

  /**
   * Leaves out the rows that miss a value in these columns, or in any: {@code f.dropMissing("v")}.
   */
  public Frame dropMissing(String... names) {
    return withoutMissing(names.length == 0 ? columns() : Tables.columns(this, names));
  }

  /** Makes a new frame with one column's missing values replaced: {@code f.fillMissing("v", 0)}. */
  public Frame fillMissing(String name, Object value) {
    Column<?> column = Tables.column(this, name);
    return assign(Columns.name(column), Columns.filled(column, value));
  }
}
