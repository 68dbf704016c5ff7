package kindling.frames.table;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import kindling.frames.Frame;
import tech.tablesaw.aggregate.AggregateFunctions;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.columns.Column;

/** Cross tabulations in Tablesaw's layout, with a total for each row and column, on exact keys. */
public final class CrossTabs {
  /** The total that each count is divided by. */
  public enum Share {
    OF_ROW,
    OF_COLUMN,
    OF_TABLE
  }

  private CrossTabs() {}

  /** Counts the rows for each pair of values. */
  public static Frame counts(Column<?> rows, Column<?> headings) {
    Column<?> ones = IntColumn.create("rows", new int[rows.size()]);
    Frame pivot = Aggregation.pivot(List.of(rows), headings, ones, AggregateFunctions.count);
    int size = pivot.rowCount();
    Column<?> labels =
        Columns.take(
            pivot.column(0),
            IntStream.rangeClosed(0, size).map(row -> row < size ? row : -1).toArray(),
            "[labels]");
    if (labels instanceof StringColumn text) {
      text.set(size, "Total");
    }
    Frame table = Frame.create("Crosstab: " + rows.name() + " x " + headings.name(), labels);
    int[] totals = new int[size + 1];
    for (int index = 1; index < pivot.columnCount(); index++) {
      DoubleColumn cells = pivot.doubleColumn(index);
      cells.setMissingTo(0.0);
      int[] counts = cells.append(cells.sum()).asIntColumn().asIntArray();
      Arrays.setAll(totals, row -> totals[row] + counts[row]);
      Tables.addUnderFreeName(table, IntColumn.create(cells.name(), counts));
    }
    return Tables.addUnderFreeName(table, IntColumn.create("total", totals));
  }

  /** The same counts as shares of a total. */
  public static Frame shares(Column<?> rows, Column<?> headings, Share share) {
    Frame counts = counts(rows, headings);
    IntColumn rowTotals = counts.intColumn(counts.columnCount() - 1);
    int last = counts.rowCount() - 1;
    for (int index = 1; index < counts.columnCount(); index++) {
      IntColumn column = counts.intColumn(index);
      DoubleColumn shares =
          switch (share) {
            case OF_ROW -> column.divide(rowTotals);
            case OF_COLUMN -> column.divide(column.getInt(last));
            case OF_TABLE -> column.divide(rowTotals.getInt(last));
          };
      counts.replaceColumn(index, shares.setName(column.name()));
    }
    return counts;
  }
}
