package kindling.frames.vector;

import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;

/** Doubles. Adding zero before comparing makes -0.0 equal to 0.0, as it is in Spark. */
public final class DoubleVec extends Vec {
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

  /** Makes room for more values and returns the row of the first, for the caller to fill. */
  public int extend(int count) {
    reserve(count);
    size += count;
    return size - count;
  }

  @Override
  public long bytes() {
    return (long) Double.BYTES * size;
  }

  @Override
  public IntComparator comparator() {
    return (a, b) -> Double.compare(values[a] + 0.0, values[b] + 0.0);
  }

  @Override
  Groups groups() {
    return Groups.ofLongs(size, nulls, row -> Double.doubleToLongBits(values[row] + 0.0));
  }

  @Override
  void addBlank() {
    add(0);
  }

  @Override
  void copyValues(Vec source, int from, int count) {
    reserve(count);
    System.arraycopy(((DoubleVec) source).values, from, values, size, count);
  }

  @Override
  Vec gather(int[] rows) {
    double[] taken = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      taken[i] = rows[i] < 0 ? 0 : values[rows[i]];
    }
    return new DoubleVec(type(), taken, rows.length);
  }

  private void reserve(int more) {
    if (more > values.length - size) {
      values = Arrays.copyOf(values, grown(values.length, (long) size + more));
    }
  }
}
