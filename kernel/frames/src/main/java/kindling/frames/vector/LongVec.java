package kindling.frames.vector;

import it.unimi.dsi.fastutil.ints.IntComparator;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;

/** Values that Spark keeps as a long: big integers, times and day-time intervals. */
public final class LongVec extends NumberVec {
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

  /** The first row at or after {@code from} that has this value and is not null, or -1. */
  public int indexOf(long value, int from) {
    long[] own = values;
    for (int row = from, end = size; row < end; row++) {
      if (own[row] == value && !isNull(row)) {
        return row;
      }
    }
    return -1;
  }

  @Override
  public int width() {
    return Long.BYTES;
  }

  @Override
  public void pick(int at, Vec source, int[] picks, int count) {
    long[] from = source.size == 0 ? new long[1] : ((LongVec) source).values;
    long[] to = values;
    for (int i = 0; i < count; i++) {
      to[at + i] = from[Math.max(picks[i], 0)];
    }
  }

  @Override
  public IntComparator comparator() {
    return (a, b) -> Long.compare(values[a], values[b]);
  }

  @Override
  Groups groups() {
    return Groups.ofLongs(size, nulls, values);
  }

  @Override
  void addBlank() {
    add(0);
  }

  @Override
  Object array() {
    return values;
  }

  @Override
  void load(ByteBuffer in, int at, int count) {
    in.asLongBuffer().get(values, at, count);
  }

  @Override
  void store(ByteBuffer out, int from, int count) {
    out.asLongBuffer().put(values, from, count);
  }

  @Override
  void reserve(int more) {
    if (more > values.length - size) {
      values = Arrays.copyOf(values, grown(values.length, (long) size + more));
    }
  }
}
