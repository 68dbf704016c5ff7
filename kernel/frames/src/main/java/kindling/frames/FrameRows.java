package kindling.frames;

import com.google.common.collect.Lists;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import kindling.frames.table.Columns;
import kindling.frames.table.Keys;
import kindling.frames.table.Tables;
import kindling.frames.vector.Words;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.CategoricalColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;
import tech.tablesaw.selection.Selection;
import tech.tablesaw.sorting.Sort;
import tech.tablesaw.table.Relation;

/**
 * The part of {@link Frame} that picks, sorts and appends rows. Every copy goes through {@link
 * Tables#take}, which is what keeps carried columns exact.
 */
abstract sealed class FrameRows extends FrameColumns permits FrameSummaries {
  FrameRows(@Nullable String name) {
    super(name);
  }

  @Override
  public Frame copy() {
    return Tables.map(this, Columns::copy);
  }

  @Override
  public Frame emptyCopy() {
    return emptyCopy(0);
  }

  @Override
  public Frame emptyCopy(int rows) {
    return Tables.take(this, IntStream.range(0, rows).map(row -> -1).toArray());
  }

  /** Copies rows in the order given, repeats included: {@code frame.rows(3, 1, 1)}. */
  @Override
  public Frame rows(int... rows) {
    return Tables.take(this, existing(rows));
  }

  @Override
  public Frame where(Selection selection) {
    return rows(selection.toArray());
  }

  @Override
  public Frame where(Function<Table, Selection> selection) {
    return where(selection.apply(this));
  }

  @Override
  public Frame dropWhere(Selection selection) {
    return where(Selection.withRange(0, rowCount()).andNot(selection));
  }

  @Override
  public Frame dropWhere(Function<Table, Selection> selection) {
    return dropWhere(selection.apply(this));
  }

  @Override
  public Frame dropRows(int... rows) {
    return dropWhere(Selection.with(existing(rows)));
  }

  @Override
  public Frame inRange(int count) {
    return (Frame) super.inRange(count);
  }

  @Override
  public Frame inRange(int start, int end) {
    return (Frame) super.inRange(start, end);
  }

  @Override
  public Frame dropRange(int count) {
    return (Frame) super.dropRange(count);
  }

  @Override
  public Frame dropRange(int start, int end) {
    return (Frame) super.dropRange(start, end);
  }

  @Override
  public Frame first(int count) {
    return (Frame) super.first(count);
  }

  @Override
  public Frame last(int count) {
    return (Frame) super.last(count);
  }

  @Override
  public Frame sampleN(int count) {
    return (Frame) super.sampleN(count);
  }

  @Override
  public Frame sampleX(double proportion) {
    return (Frame) super.sampleX(proportion);
  }

  @Override
  public Frame[] sampleSplit(double proportion) {
    return frames(super.sampleSplit(proportion));
  }

  @Override
  public Frame[] stratifiedSampleSplit(CategoricalColumn<?> column, double proportion) {
    return frames(super.stratifiedSampleSplit(column, proportion));
  }

  @Override
  public Frame dropDuplicateRows() {
    return rows(Keys.of(columns(), rowCount()).groups().firstRows());
  }

  @Override
  public Frame dropRowsWithMissingValues() {
    return withoutMissing(columns());
  }

  /**
   * Sorts by columns, descending where a name starts with a minus: {@code frame.sortOn("id",
   * "-v")}. Ties keep their order, and null and NaN go last.
   */
  @Override
  public Frame sortOn(String... names) {
    for (String name : names) {
      if (!containsColumn(name)) {
        columnIndex(name.replaceFirst("^[+-]", "")); // Its error lists the columns.
      }
    }
    return sortOn(Sort.create(this, names));
  }

  @Override
  public Frame sortOn(int... indexes) {
    return (Frame) super.sortOn(indexes);
  }

  @Override
  public Frame sortAscendingOn(String... names) {
    return sortOn(names);
  }

  @Override
  public Frame sortDescendingOn(String... names) {
    return sorted(Tables.columns(this, names), key -> true);
  }

  @Override
  public Frame sortOn(Sort sort) {
    List<Map.Entry<String, Sort.Order>> keys = Lists.newArrayList(sort);
    return sorted(
        Lists.transform(keys, key -> Tables.column(this, key.getKey())),
        key -> keys.get(key).getValue() == Sort.Order.DESCEND);
  }

  @Override
  public Frame sortOn(Comparator<tech.tablesaw.api.Row> order) {
    var first = row(0);
    var second = row(0);
    int[] rows = IntStream.range(0, rowCount()).toArray();
    IntArrays.stableSort(
        rows,
        (a, b) -> {
          first.at(a);
          second.at(b);
          return order.compare(first, second);
        });
    return rows(rows);
  }

  /**
   * Appends another table's rows to this frame, matching columns by name: {@code all.append(part)}.
   */
  @Override
  public Frame append(Relation table) {
    if (table.columnCount() != columnCount()) {
      throw new FrameException(
          "Cannot append a table with the columns "
              + table.columnNames()
              + " to a frame with "
              + columnNames()
              + ".");
    }
    return appendColumns(index -> table.column(table.columnIndex(column(index).name())));
  }

  @Override
  public Frame append(tech.tablesaw.api.Row row) {
    return appendColumns(
        index -> {
          String name = column(index).name();
          Object value = row.isMissing(name) ? null : row.getObject(name);
          return ObjectColumn.create(name, Collections.singletonList(value));
        });
  }

  @Override
  public void addRow(int row, Table source) {
    int[] rows = {Objects.checkIndex(row, source.rowCount())};
    appendColumns(index -> Columns.take(source.column(index), rows));
  }

  Frame withoutMissing(List<Column<?>> columns) {
    return rows(
        IntStream.range(0, rowCount())
            .filter(row -> columns.stream().noneMatch(column -> column.isMissing(row)))
            .toArray());
  }

  private int[] existing(int[] rows) {
    int count = rowCount();
    for (int row : rows) {
      if (row < 0 || row >= count) {
        throw new FrameException(
            "There is no row "
                + row
                + ": the frame has "
                + Words.count(count, "row")
                + ", counted from 0.");
      }
    }
    return rows;
  }

  private Frame sorted(List<Column<?>> keys, IntPredicate descending) {
    return rows(Keys.of(keys, rowCount()).sorted(descending));
  }

  /** Checks every column before it changes any, so a failure leaves the frame as it was. */
  private Frame appendColumns(IntFunction<Column<?>> more) {
    List<Supplier<Column<?>>> steps =
        IntStream.range(0, columnCount())
            .mapToObj(index -> Columns.appending(column(index), more.apply(index)))
            .toList();
    for (int index = 0; index < steps.size(); index++) {
      columns().set(index, steps.get(index).get());
    }
    return (Frame) this;
  }

  private static Frame[] frames(Table[] tables) {
    return Arrays.copyOf(tables, tables.length, Frame[].class);
  }
}
