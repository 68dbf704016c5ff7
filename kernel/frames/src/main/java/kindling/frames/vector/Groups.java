package kindling.frames.vector;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntBinaryOperator;

/**
 * Rows divided by equal keys, with the groups numbered in order of first appearance. As in Spark,
 * the nulls are one key, the NaNs another, and the two zeros are equal.
 */
public final class Groups {
  /** What a numbering answers for a value that it has not seen. */
  static final int NEW = -1;

  /** Low, as each collision in a hash table is a mispredicted branch. */
  static final float LOAD_FACTOR = 0.25f;

  private final int[] ids;
  private final int count;

  private Groups(int[] ids, int count) {
    this.ids = ids;
    this.count = count;
  }

  /** Groups {@code rows} rows by the keys. With no keys, all rows are one group. */
  public static Groups of(List<Vec> keys, int rows) {
    return keys.stream()
        .map(Vec::groups)
        .reduce(Groups::refine)
        .orElseGet(() -> new Groups(new int[rows], Math.min(rows, 1)));
  }

  public int count() {
    return count;
  }

  /** The group that a row is in. */
  public int of(int row) {
    return ids[row];
  }

  /** The first row of each group. */
  public int[] firstRows() {
    int[] first = new int[count];
    for (int row = 0, next = 0; next < count; row++) {
      if (ids[row] == next) {
        first[next++] = row;
      }
    }
    return first;
  }

  /** Where each group starts in {@link #order}, followed by the number of rows. */
  public int[] starts() {
    int[] starts = new int[count + 1];
    for (int id : ids) {
      starts[id + 1]++;
    }
    for (int group = 0; group < count; group++) {
      starts[group + 1] += starts[group];
    }
    return starts;
  }

  /** All rows, group by group, given the {@link #starts}. A group's rows keep their order. */
  public int[] order(int[] starts) {
    int[] next = starts.clone();
    int[] order = new int[ids.length];
    for (int row = 0; row < ids.length; row++) {
      order[next[ids[row]]++] = row;
    }
    return order;
  }

  /** The rows of each group. */
  public int[][] rows() {
    int[] starts = starts();
    int[] order = order(starts);
    int[][] rows = new int[count][];
    Arrays.setAll(rows, group -> Arrays.copyOfRange(order, starts[group], starts[group + 1]));
    return rows;
  }

  static Groups ofLongs(int size, BitSet nulls, long[] keys) {
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    for (int row = 0; row < size; row++) {
      // Branches that are seldom taken are quicker here than Math.min and Math.max.
      if (keys[row] < least) {
        least = keys[row];
      }
      if (keys[row] > most) {
        most = keys[row];
      }
    }
    if (Long.compareUnsigned(most - least, size) < 0) {
      return ofCloseLongs(size, nulls, keys, least, (int) (most - least) + 1);
    }
    var seen = new Long2IntOpenHashMap(16, LOAD_FACTOR);
    seen.defaultReturnValue(NEW);
    return number(size, nulls, (row, next) -> seen.putIfAbsent(keys[row], next));
  }

  /** Keys that lie close together index an array, whose last slot is for null. */
  private static Groups ofCloseLongs(int size, BitSet nulls, long[] keys, long least, int range) {
    int[] idOf = new int[range + 1];
    Arrays.fill(idOf, NEW);
    int[] ids = new int[size];
    int count = 0;
    boolean anyNull = !nulls.isEmpty();
    for (int row = 0; row < size; row++) {
      int slot = anyNull && nulls.get(row) ? range : (int) (keys[row] - least);
      if (idOf[slot] == NEW) {
        idOf[slot] = count++;
      }
      ids[row] = idOf[slot];
    }
    return new Groups(ids, count);
  }

  /**
   * Numbers the rows. Given a row and the next free number, {@code numbering} returns the number of
   * the row's value, or else takes the free one and returns {@link #NEW}.
   */
  static Groups number(int size, BitSet nulls, IntBinaryOperator numbering) {
    int[] ids = new int[size];
    int count = 0;
    int nullGroup = NEW;
    boolean anyNull = !nulls.isEmpty();
    for (int row = 0; row < size; row++) {
      if (anyNull && nulls.get(row)) {
        nullGroup = nullGroup == NEW ? count++ : nullGroup;
        ids[row] = nullGroup;
      } else {
        int id = numbering.applyAsInt(row, count);
        ids[row] = id == NEW ? count++ : id;
      }
    }
    return new Groups(ids, count);
  }

  private Groups refine(Groups other) {
    long[] pairs = new long[ids.length];
    for (int row = 0; row < pairs.length; row++) {
      pairs[row] = (long) ids[row] * other.count + other.ids[row];
    }
    return ofLongs(pairs.length, new BitSet(), pairs);
  }
}
