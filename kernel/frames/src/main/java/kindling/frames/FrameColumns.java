package kindling.frames;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kindling.frames.table.ColumnMaker;
import kindling.frames.table.Columns;
import kindling.frames.table.Tables;
import kindling.frames.table.TablesawSetup;
import kindling.frames.vector.Words;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.ColumnType;
import tech.tablesaw.api.DateColumn;
import tech.tablesaw.api.DateTimeColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.FloatColumn;
import tech.tablesaw.api.InstantColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.NumericColumn;
import tech.tablesaw.api.ShortColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.api.TimeColumn;
import tech.tablesaw.columns.Column;

/** The part of {@link Frame} that finds, adds and removes columns. */
abstract sealed class FrameColumns extends Table permits FrameRows {
  static {
    TablesawSetup.ensure();
  }

  FrameColumns(@Nullable String name) {
    super(name, List.of());
  }

  @Override
  public int columnIndex(String name) {
    for (int index = 0; index < columnCount(); index++) {
      if (column(index).name().equalsIgnoreCase(name.trim())) {
        return index;
      }
    }
    throw new FrameException(
        "The frame has no column "
            + Words.value(name)
            + ". Its columns are "
            + columnNames()
            + ".");
  }

  @Override
  public Column<?> column(String name) {
    return readable(columnIndex(name));
  }

  @Override
  public NumericColumn<?> numberColumn(int index) {
    return as(NumericColumn.class, index);
  }

  @Override
  public BooleanColumn booleanColumn(int index) {
    return as(BooleanColumn.class, index);
  }

  @Override
  public BooleanColumn booleanColumn(String name) {
    return booleanColumn(columnIndex(name));
  }

  @Override
  public ShortColumn shortColumn(int index) {
    return as(ShortColumn.class, index);
  }

  @Override
  public IntColumn intColumn(int index) {
    return as(IntColumn.class, index);
  }

  @Override
  public LongColumn longColumn(int index) {
    return as(LongColumn.class, index);
  }

  @Override
  public FloatColumn floatColumn(int index) {
    return as(FloatColumn.class, index);
  }

  @Override
  public DoubleColumn doubleColumn(int index) {
    return as(DoubleColumn.class, index);
  }

  @Override
  public StringColumn stringColumn(int index) {
    return as(StringColumn.class, index);
  }

  @Override
  public StringColumn stringColumn(String name) {
    return stringColumn(columnIndex(name));
  }

  @Override
  public DateColumn dateColumn(int index) {
    return as(DateColumn.class, index);
  }

  @Override
  public DateColumn dateColumn(String name) {
    return dateColumn(columnIndex(name));
  }

  @Override
  public TimeColumn timeColumn(int index) {
    return as(TimeColumn.class, index);
  }

  @Override
  public TimeColumn timeColumn(String name) {
    return timeColumn(columnIndex(name));
  }

  @Override
  public DateTimeColumn dateTimeColumn(int index) {
    return as(DateTimeColumn.class, index);
  }

  @Override
  public DateTimeColumn dateTimeColumn(String name) {
    return dateTimeColumn(columnIndex(name));
  }

  @Override
  public InstantColumn instantColumn(int index) {
    return as(InstantColumn.class, index);
  }

  @Override
  public InstantColumn instantColumn(String name) {
    return instantColumn(columnIndex(name));
  }

  @Override
  public List<ColumnType> types() {
    return columns().stream().map(Columns::tablesawType).toList();
  }

  @Override
  public ColumnType[] typeArray() {
    return types().toArray(new ColumnType[0]);
  }

  @Override
  public List<Column<?>> columnsOfType(ColumnType type) {
    return readableOfTypes(Set.of(type)).toList();
  }

  @Override
  public NumericColumn<?>[] numberColumns() {
    return readableOfTypes(
            Set.of(
                ColumnType.SHORT,
                ColumnType.INTEGER,
                ColumnType.LONG,
                ColumnType.FLOAT,
                ColumnType.DOUBLE))
        .toArray(NumericColumn<?>[]::new);
  }

  @Override
  public DateColumn[] dateColumns() {
    return columnsOfType(ColumnType.LOCAL_DATE).toArray(new DateColumn[0]);
  }

  @Override
  public TimeColumn[] timeColumns() {
    return columnsOfType(ColumnType.LOCAL_TIME).toArray(new TimeColumn[0]);
  }

  @Override
  public DateTimeColumn[] dateTimeColumns() {
    return columnsOfType(ColumnType.LOCAL_DATE_TIME).toArray(new DateTimeColumn[0]);
  }

  @Override
  public InstantColumn[] instantColumns() {
    return columnsOfType(ColumnType.INSTANT).toArray(new InstantColumn[0]);
  }

  @Override
  public Frame addColumns(Column<?>... columns) {
    for (Column<?> column : columns) {
      insertColumn(columnCount(), column);
    }
    return (Frame) this;
  }

  @Override
  public Frame insertColumn(int index, Column<?> column) {
    requireRoomFor(column, -1);
    columns().add(index, column);
    return (Frame) this;
  }

  @Override
  public Frame replaceColumn(int index, Column<?> column) {
    requireRoomFor(column, index);
    columns().set(index, column);
    return (Frame) this;
  }

  @Override
  public Frame replaceColumn(String name, Column<?> column) {
    return replaceColumn(columnIndex(name), column);
  }

  @Override
  public Frame replaceColumn(Column<?> column) {
    return replaceColumn(column.name(), column);
  }

  @Override
  public Frame setName(@Nullable String name) {
    super.setName(name);
    return (Frame) this;
  }

  @Override
  public Frame concat(Table table) {
    super.concat(table);
    return (Frame) this;
  }

  @Override
  public Frame removeColumns(Column<?>... columns) {
    super.removeColumns(columns);
    return (Frame) this;
  }

  @Override
  public Frame removeColumns(String... names) {
    return removeColumns(named(names));
  }

  @Override
  public Frame removeColumns(int... indexes) {
    return removeColumns(at(indexes));
  }

  @Override
  public Frame removeColumnsWithMissingValues() {
    super.removeColumnsWithMissingValues();
    return (Frame) this;
  }

  @Override
  public Frame retainColumns(Column<?>... columns) {
    super.retainColumns(columns);
    return (Frame) this;
  }

  @Override
  public Frame retainColumns(String... names) {
    return retainColumns(named(names));
  }

  @Override
  public Frame retainColumns(int... indexes) {
    return retainColumns(at(indexes));
  }

  @Override
  public Frame selectColumns(Column<?>... columns) {
    return Frame.create(name(), Arrays.stream(columns).map(Columns::copy));
  }

  @Override
  public Frame selectColumns(String... names) {
    return selectColumns(named(names));
  }

  @Override
  public Frame selectColumns(int... indexes) {
    return selectColumns(at(indexes));
  }

  @Override
  public Frame rejectColumns(Column<?>... columns) {
    List<Column<?>> kept = new ArrayList<>(columns());
    for (Column<?> column : columns) {
      kept.remove(column(columnIndex(column)));
    }
    return selectColumns(kept.toArray(new Column<?>[0]));
  }

  @Override
  public Frame rejectColumns(String... names) {
    return rejectColumns(named(names));
  }

  @Override
  public Frame rejectColumns(int... indexes) {
    return rejectColumns(at(indexes));
  }

  @Override
  public Frame reorderColumns(String... names) {
    if (names.length != columnCount()) {
      throw new FrameException(
          "reorderColumns needs all of " + columnNames() + ". To keep some, use selectColumns.");
    }
    return selectColumns(names);
  }

  private Column<?>[] named(String... names) {
    return Tables.columns(this, names).toArray(new Column<?>[0]);
  }

  private Column<?>[] at(int... indexes) {
    return columns(indexes).toArray(new Column<?>[0]);
  }

  /** Tablesaw would silently leave out a column that an object column stands in for. */
  private Stream<Column<?>> readableOfTypes(Set<ColumnType> types) {
    return IntStream.range(0, columnCount())
        .filter(index -> types.contains(Columns.tablesawType(column(index))))
        .mapToObj(this::readable);
  }

  private Column<?> readable(int index) {
    Column<?> column = column(index);
    Columns.requireReadable(column);
    return column;
  }

  private <C> C as(Class<C> wanted, int index) {
    Column<?> column = readable(index);
    if (!wanted.isInstance(column)) {
      Class<?> actual =
          column instanceof ObjectColumn<?>
              ? ObjectColumn.class
              : ColumnMaker.classOf(Columns.type(column));
      String name = actual.getSimpleName();
      throw new FrameException(
          String.format(
              "The column %s is %s, so it is not a %s. Read it with %s(\"%1$s\"), or cast it in Spark"
                  + " first.",
              column.name(),
              Columns.typeName(column),
              wanted.getSimpleName(),
              Character.toLowerCase(name.charAt(0)) + name.substring(1)));
    }
    return wanted.cast(column);
  }

  /**
   * Tablesaw would pad an empty column with missing values, and drop the old one before checking.
   */
  private void requireRoomFor(Column<?> column, int replaced) {
    for (int index = 0; index < columnCount(); index++) {
      if (index != replaced) {
        Tables.requireLength(column, column(index).size());
        if (column(index).name().equalsIgnoreCase(column.name())) {
          throw new FrameException(
              "The frame already has a column "
                  + column(index).name()
                  + ". Give the new one another name, or replace the old one with assign.");
        }
      }
    }
  }
}
