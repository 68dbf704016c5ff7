package kindling.frames.table;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import kindling.frames.vector.Groups;
import kindling.frames.vector.Vec;
import tech.tablesaw.columns.Column;

/** The exact values of some key columns, and the orders and groups that they give to rows. */
public record Keys(List<Vec> values, int rows) {
  /** Reads columns of {@code rows} values each. */
  public static Keys of(List<? extends Column<?>> columns, int rows) {
    columns.forEach(column -> Tables.requireLength(column, rows));
    return new Keys(columns.stream().map(ColumnReader::read).toList(), rows);
  }

  public Groups groups() {
    return Groups.of(values, rows);
  }

  /** The rows of each group, with the groups in ascending order of their keys. */
  public int[][] sortedGroups() {
    Groups groups = groups();
    int[][] rowsOf = groups.rows();
    return Arrays.stream(Sorter.sort(groups.firstRows(), values, key -> false))
        .mapToObj(first -> rowsOf[groups.of(first)])
        .toArray(int[][]::new);
  }

  /** All rows in key order. Ties keep their order. */
  public int[] sorted(IntPredicate descending) {
    return Sorter.sort(IntStream.range(0, rows).toArray(), values, descending);
  }

  /** Whether any key of a row is null or NaN, which is what pandas calls missing. */
  public boolean isMissing(int row) {
    return values.stream().anyMatch(key -> Sorter.isMissing(key, row));
  }

  /** The first row of each group. */
  public static int[] firstRows(int[][] groups) {
    return Arrays.stream(groups).mapToInt(group -> group[0]).toArray();
  }
}
