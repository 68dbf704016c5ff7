package kindling.frames.table;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import kindling.frames.vector.DoubleVec;
import kindling.frames.vector.Groups;
import kindling.frames.vector.IntVec;
import kindling.frames.vector.LongVec;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.types.FloatType;

/**
 * Orders rows as pandas does: ties keep their order, and NaN and then null go last in either
 * direction. Each key becomes a number, so that sorting compares no values through their rows.
 */
final class Sorter {
  private static final int VALUE = 0;
  private static final int NAN = 1;
  private static final int NULL = 2;

  private Sorter() {}

  /** Reorders some rows, in place. */
  static int[] sort(int[] rows, List<Vec> keys, IntPredicate descending) {
    for (int key = keys.size() - 1; key >= 0; key--) {
      sort(rows, keys.get(key), descending.test(key));
    }
    return rows;
  }

  static boolean isMissing(Vec key, int row) {
    return rank(key, row) != VALUE;
  }

  private static void sort(int[] rows, Vec whole, boolean descending) {
    Vec key = whole.take(rows);
    IntToLongFunction number = numbering(key);
    long[] numbers = new long[rows.length];
    long[] places = new long[rows.length];
    int next = 0;
    int values = 0;
    for (int rank = VALUE; rank <= NULL && next < rows.length; rank++) {
      for (int place = 0; place < rows.length; place++) {
        if (rank(key, place) == rank) {
          numbers[next] =
              rank != VALUE
                  ? 0
                  : descending ? ~number.applyAsLong(place) : number.applyAsLong(place);
          places[next++] = (long) place << Integer.SIZE | rows[place];
        }
      }
      values = rank == VALUE ? next : values;
    }
    LongArrays.parallelRadixSort(numbers, places, 0, values);
    Arrays.setAll(rows, i -> (int) places[i]);
  }

  /** Gives each value a number, in the values' own order. */
  private static IntToLongFunction numbering(Vec key) {
    if (key instanceof LongVec longs) {
      return longs::get;
    } else if (key instanceof DoubleVec doubles) {
      return row -> number(doubles.get(row));
    } else if (key instanceof IntVec ints) {
      return key.type() instanceof FloatType
          ? row -> number(Float.intBitsToFloat(ints.get(row)))
          : ints::get;
    }
    var order = key.comparator();
    Groups groups = Groups.of(List.of(key), key.size());
    int[] distinct = Arrays.stream(groups.firstRows()).filter(row -> !key.isNull(row)).toArray();
    IntArrays.parallelQuickSort(distinct, order);
    int[] numbers = new int[groups.count()];
    for (int i = 1; i < distinct.length; i++) {
      int step = order.compare(distinct[i - 1], distinct[i]) == 0 ? 0 : 1;
      numbers[groups.of(distinct[i])] = numbers[groups.of(distinct[i - 1])] + step;
    }
    return row -> numbers[groups.of(row)];
  }

  /** Adding zero makes -0.0 equal to 0.0. The bits of a negative number grow as it falls. */
  private static long number(double value) {
    long bits = Double.doubleToRawLongBits(value + 0.0);
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }

  private static int rank(Vec key, int row) {
    if (key.isNull(row)) {
      return NULL;
    }
    boolean nan =
        key instanceof DoubleVec doubles
            ? Double.isNaN(doubles.get(row))
            : key.type() instanceof FloatType
                && Float.isNaN(Float.intBitsToFloat(((IntVec) key).get(row)));
    return nan ? NAN : VALUE;
  }
}
