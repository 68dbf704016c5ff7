package kindling.frames.vector;

import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;

/** Values that Spark keeps as a long: big integers, times and day-time intervals. */
public final class LongVec extends Vec {
  private long[] values;

  /** Wraps the first {@code size} values without copying them. */
  public LongVec(DataType type, long[] values, int size) {
    super(type, size);
    this.values = values;
  }

  /** The vector's own array, which may be longer than the vector. */
  public long[] values() {
    return values;
  }

  public long get(int row) {
    return values[row];
  }

  public void add(long value) {
    reserve(1);
    values[size++] = value;
  }

  /** Makes room for more values and returns the row of the first, for the caller to fill. */
  public int extend(int count) {
    reserve(count);
    size += count;
    return size - count;
  }

  @Override
  public long bytes() {
    return (long) Long.BYTES * size;
  }

  @Override
  public IntComparator comparator() {
    return (a, b) -> Long.compare(values[a], values[b]);
  }

  @Override
  Groups groups() {
    return Groups.ofLongs(size, nulls, row -> values[row]);
  }

  @Override
  void addBlank() {
    add(0);
  }

  @Override
  void copyValues(Vec source, int from, int count) {
    reserve(count);
    System.arraycopy(((LongVec) source).values, from, values, size, count);
  }

  @Override
  Vec gather(int[] rows) {
    long[] taken = new long[rows.length];
    for (int i = 0; i < rows.length; i++) {
      taken[i] = rows[i] < 0 ? 0 : values[rows[i]];
    }
    return new LongVec(type(), taken, rows.length);
  }

  private void reserve(int more) {
    if (more > values.length - size) {
      values = Arrays.copyOf(values, grown(values.length, (long) size + more));
    }
  }
}
