package kindling.frames.table;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import kindling.frames.vector.DoubleVec;
import kindling.frames.vector.Groups;
import kindling.frames.vector.IntVec;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.types.FloatType;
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
    int[][] groups = groups().rows();
    IntComparator order = order(key -> false);
    Arrays.sort(groups, (a, b) -> order.compare(a[0], b[0]));
    return groups;
  }

  /** All rows in key order. Ties keep their order. */
  public int[] sorted(IntPredicate descending) {
    IntComparator order = order(descending);
    int[] sorted = IntStream.range(0, rows).toArray();
    IntArrays.parallelQuickSort(
        sorted,
        (a, b) -> {
          int result = order.compare(a, b);
          return result != 0 ? result : Integer.compare(a, b);
        });
    return sorted;
  }

  /** Whether any key of a row is null or NaN, which is what pandas calls missing. */
  public boolean isMissing(int row) {
    return values.stream().anyMatch(key -> rank(key, row) > 0);
  }

  /** The first row of each group. */
  public static int[] firstRows(int[][] groups) {
    return Arrays.stream(groups).mapToInt(group -> group[0]).toArray();
  }

  /** As in pandas, missing values go last in either direction. */
  private IntComparator order(IntPredicate descending) {
    IntComparator[] orders = new IntComparator[values.size()];
    Arrays.setAll(orders, i -> order(values.get(i), descending.test(i)));
    return (a, b) -> {
      for (IntComparator order : orders) {
        int result = order.compare(a, b);
        if (result != 0) {
          return result;
        }
      }
      return 0;
    };
  }

  private static IntComparator order(Vec key, boolean descending) {
    IntComparator order = descending ? key.comparator().reversed() : key.comparator();
    return (a, b) -> {
      int rankA = rank(key, a);
      int rankB = rank(key, b);
      return rankA + rankB == 0 ? order.compare(a, b) : Integer.compare(rankA, rankB);
    };
  }

  /** 0 for a value, 1 for NaN and 2 for null. */
  private static int rank(Vec key, int row) {
    if (key.isNull(row)) {
      return 2;
    }
    boolean nan =
        key instanceof DoubleVec doubles
            ? Double.isNaN(doubles.get(row))
            : key.type() instanceof FloatType
                && Float.isNaN(Float.intBitsToFloat(((IntVec) key).get(row)));
    return nan ? 1 : 0;
  }
}
