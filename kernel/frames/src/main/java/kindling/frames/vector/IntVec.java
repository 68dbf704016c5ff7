package kindling.frames.vector;

import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.FloatType;

/** Values that Spark keeps in 32 bits or fewer. A boolean is 0 or 1, and a float is its bits. */
public final class IntVec extends Vec {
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

  /** Makes room for more values and returns the row of the first, for the caller to fill. */
  public int extend(int count) {
    reserve(count);
    size += count;
    return size - count;
  }

  @Override
  public long bytes() {
    return (long) Integer.BYTES * size;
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
    if (type() instanceof FloatType) {
      return Groups.ofLongs(size, nulls, row -> Float.floatToIntBits(asFloat(row) + 0f));
    }
    return Groups.ofLongs(size, nulls, row -> values[row]);
  }

  @Override
  void addBlank() {
    add(0);
  }

  @Override
  void copyValues(Vec source, int from, int count) {
    reserve(count);
    System.arraycopy(((IntVec) source).values, from, values, size, count);
  }

  @Override
  Vec gather(int[] rows) {
    int[] taken = new int[rows.length];
    for (int i = 0; i < rows.length; i++) {
      taken[i] = rows[i] < 0 ? 0 : values[rows[i]];
    }
    return new IntVec(type(), taken, rows.length);
  }

  private void reserve(int more) {
    if (more > values.length - size) {
      values = Arrays.copyOf(values, grown(values.length, (long) size + more));
    }
  }

  private float asFloat(int row) {
    return Float.intBitsToFloat(values[row]);
  }
}
