package kindling.frames.vector;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import org.apache.spark.sql.types.DataType;

/** Values of one width, in one array. */
public abstract sealed class NumberVec extends Vec permits IntVec, LongVec, DoubleVec {
  NumberVec(DataType type, int size) {
    super(type, size);
  }

  /** Makes a vector of a number type that already has its size, for the caller to overwrite. */
  public static NumberVec ofZeros(DataType type, int size) {
    NumberVec zeros = (NumberVec) empty(type, size);
    zeros.size = size;
    return zeros;
  }

  /** The bytes of one value. */
  public abstract int width();

  /** Appends values that lie end to end, and moves the buffer past them. */
  public final void read(ByteBuffer in, int count) {
    reserve(count);
    load(in, size, count);
    in.position(in.position() + count * width());
    size += count;
  }

  /** Writes values end to end, and moves the buffer past them. */
  public final void write(ByteBuffer out, int from, int count) {
    store(out, from, count);
    out.position(out.position() + count * width());
  }

  /**
   * Overwrites values from row {@code at} on with some of a like vector's, and leaves the nulls to
   * the caller. A pick of -1 gives any value. Threads may fill different rows at once.
   */
  public abstract void pick(int at, Vec source, int[] picks, int count);

  /** The same with all of the source's values. */
  public final void overwrite(int at, Vec source) {
    System.arraycopy(((NumberVec) source).array(), 0, array(), at, source.size);
  }

  @Override
  public final long bytes() {
    return (long) width() * size;
  }

  @Override
  final void copyValues(Vec source, int from, int count) {
    reserve(count);
    System.arraycopy(((NumberVec) source).array(), from, array(), size, count);
  }

  @Override
  final Vec gather(int[] rows) {
    NumberVec taken = ofZeros(type(), rows.length);
    taken.pick(0, this, rows, rows.length);
    return taken;
  }

  final int capacity() {
    return Array.getLength(array());
  }

  abstract Object array();

  abstract void reserve(int more);

  abstract void load(ByteBuffer in, int at, int count);

  abstract void store(ByteBuffer out, int from, int count);
}
