package kindling.frames.vector;

import it.unimi.dsi.fastutil.ints.IntComparator;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;

/** Doubles. Adding zero before comparing makes -0.0 equal to 0.0, as it is in Spark. */
public final class DoubleVec extends NumberVec {
  private double[] values;

  /** Wraps the first {@code size} values without copying them. */
  public DoubleVec(DataType type, double[] values, int size) {
    super(type, size);
    this.values = values;
  }

  /** The vector's own array, which may be longer than the vector. */
  public double[] values() {
    return values;
  }

  public double get(int row) {
    return values[row];
  }

  public void add(double value) {
    reserve(1);
    values[size++] = value;
  }

  @Override
  public int width() {
    return Double.BYTES;
  }

  @Override
  public void pick(int at, Vec source, int[] picks, int count) {
    double[] from = source.size == 0 ? new double[1] : ((DoubleVec) source).values;
    double[] to = values;
    for (int i = 0; i < count; i++) {
      to[at + i] = from[Math.max(picks[i], 0)];
    }
  }

  @Override
  public IntComparator comparator() {
    return (a, b) -> Double.compare(values[a] + 0.0, values[b] + 0.0);
  }

  @Override
  Groups groups() {
    long[] keys = new long[size];
    for (int row = 0; row < size; row++) {
      keys[row] = Double.doubleToLongBits(values[row] + 0.0);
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
    in.asDoubleBuffer().get(values, at, count);
  }

  @Override
  void store(ByteBuffer out, int from, int count) {
    out.asDoubleBuffer().put(values, from, count);
  }

  @Override
  void reserve(int more) {
    if (more > values.length - size) {
      values = Arrays.copyOf(values, grown(values.length, (long) size + more));
    }
  }
}
