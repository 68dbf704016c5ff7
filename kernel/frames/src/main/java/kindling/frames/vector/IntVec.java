package kindling.frames.vector;

import it.unimi.dsi.fastutil.ints.IntComparator;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.FloatType;

/** Values that Spark keeps in 32 bits or fewer. A boolean is 0 or 1, and a float is its bits. */
public final class IntVec extends NumberVec {
  private int[] values;

  /** Wraps the first {@code size} values without copying them. */
  public IntVec(DataType type, int[] values, int size) {
    super(type, size);
    this.values = values;
  }

  /** The vector's own array, which may be longer than the vector. */
  public int[] values() {
    return values;
  }

  public int get(int row) {
    return values[row];
  }

  public void add(int value) {
    reserve(1);
    values[size++] = value;
  }

  /** The first row at or after {@code from} that has this value and is not null, or -1. */
  public int indexOf(int value, int from) {
    int[] own = values;
    for (int row = from, end = size; row < end; row++) {
      if (own[row] == value && !isNull(row)) {
        return row;
      }
    }
    return -1;
  }

  @Override
  public int width() {
    return Integer.BYTES;
  }

  @Override
  public void pick(int at, Vec source, int[] picks, int count) {
    int[] from = source.size == 0 ? new int[1] : ((IntVec) source).values;
    int[] to = values;
    for (int i = 0; i < count; i++) {
      to[at + i] = from[Math.max(picks[i], 0)];
    }
  }

  @Override
  public IntComparator comparator() {
    if (type() instanceof FloatType) {
      return (a, b) -> Double.compare(asFloat(a) + 0.0, asFloat(b) + 0.0);
    }
    return (a, b) -> Integer.compare(values[a], values[b]);
  }

  @Override
  Groups groups() {
    boolean floats = type() instanceof FloatType;
    long[] keys = new long[size];
    for (int row = 0; row < size; row++) {
      keys[row] = floats ? Float.floatToIntBits(asFloat(row) + 0f) : values[row];
    }
    return Groups.ofLongs(size, nulls, keys);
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
    in.asIntBuffer().get(values, at, count);
  }

  @Override
  void store(ByteBuffer out, int from, int count) {
    out.asIntBuffer().put(values, from, count);
  }

  @Override
  void reserve(int more) {
    if (more > values.length - size) {
      values = Arrays.copyOf(values, grown(values.length, (long) size + more));
    }
  }

  private float asFloat(int row) {
    return Float.intBitsToFloat(values[row]);
  }
}
