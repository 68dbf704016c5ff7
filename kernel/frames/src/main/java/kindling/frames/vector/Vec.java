package kindling.frames.vector;

import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.BitSet;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/**
 * The exact values of one Spark column. A vector grows while it is being filled and is then left
 * alone. Nulls are kept apart from the values, whose slots hold nothing of meaning there.
 */
public abstract sealed class Vec permits NumberVec, TextVec, ObjectVec {
  /** The longest array that every JVM can allocate. */
  public static final int MAX_LENGTH = Integer.MAX_VALUE - 16;

  private final DataType type;
  final BitSet nulls = new BitSet(0);
  int size;

  Vec(DataType type, int size) {
    this.type = type;
    this.size = size;
  }

  /** Makes a vector with no values and room for {@code capacity}. The type picks its class. */
  public static Vec empty(DataType type, int capacity) {
    if (type instanceof DoubleType) {
      return new DoubleVec(type, new double[capacity], 0);
    }
    if (type instanceof LongType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType
        || type instanceof TimeType
        || type instanceof DayTimeIntervalType) {
      return new LongVec(type, new long[capacity], 0);
    }
    if (type instanceof IntegerType
        || type instanceof DateType
        || type instanceof FloatType
        || type instanceof BooleanType
        || type instanceof ShortType
        || type instanceof ByteType
        || type instanceof YearMonthIntervalType) {
      return new IntVec(type, new int[capacity], 0);
    }
    if (type instanceof DecimalType decimal && decimal.precision() <= Decimal.MAX_LONG_DIGITS()) {
      return new DecimalVec(decimal, (LongVec) empty(DataTypes.LongType, capacity));
    }
    if (type instanceof ArrayType array && isBulk(array.elementType())) {
      return new ArrayVec(array, capacity);
    }
    return type instanceof StringType
        ? new FlatTextVec(type, capacity)
        : new BoxedVec(type, capacity);
  }

  /**
   * Whether Spark lays out values of this type as the very numbers that a {@link NumberVec} has.
   */
  public static boolean isBulk(DataType type) {
    return empty(type, 0) instanceof NumberVec numbers && numbers.width() == type.defaultSize();
  }

  /** Copies the parts, in order, into one new vector. */
  public static Vec concat(DataType type, List<Vec> parts) {
    int rows = Math.toIntExact(parts.stream().mapToLong(Vec::size).sum());
    if (parts.stream().anyMatch(CodedTextVec.class::isInstance)) {
      return CodedTextVec.join(type, parts, rows);
    }
    Vec all = empty(type, rows);
    all.reserveContent(parts.stream().mapToLong(Vec::content).sum());
    for (Vec part : parts) {
      all.addRange(part, 0, part.size);
    }
    return all;
  }

  /** Makes a vector with no values and about as much room as this one has filled. */
  public final Vec emptyLike() {
    Vec empty = empty(type, size);
    empty.reserveContent(Math.min(content() * 17L / 16, MAX_LENGTH));
    return empty;
  }

  public final DataType type() {
    return type;
  }

  public final int size() {
    return size;
  }

  /** The rows that are null. This is the vector's own set, not a copy. */
  public final BitSet nulls() {
    return nulls;
  }

  public final boolean isNull(int row) {
    return nulls.get(row);
  }

  public final boolean hasNulls() {
    return !nulls.isEmpty();
  }

  public final void addNull() {
    nulls.set(size);
    addBlank();
  }

  /** Appends the rows {@code from} (inclusive) to {@code to} (exclusive) of a like vector. */
  public final void addRange(Vec source, int from, int to) {
    copyNulls(size, source, from, to);
    copyValues(source, from, to - from);
    size += to - from;
  }

  /** Appends one row of a like vector, {@code times} times over. */
  public final void addRepeated(Vec source, int row, int times) {
    int start = size;
    addRange(source, row, row + Math.min(times, 1));
    for (int done; (done = size - start) < times; ) {
      addRange(this, start, start + Math.min(done, times - done));
    }
  }

  public final Vec copyRange(int from, int to) {
    Vec copy = empty(type, to - from);
    copy.addRange(this, from, to);
    return copy;
  }

  public final Vec copy() {
    return copyRange(0, size);
  }

  /** Copies the given rows in the given order. A row number of -1 gives a null. */
  public final Vec take(int[] rows) {
    Vec taken = gather(rows);
    boolean anyNull = hasNulls();
    for (int i = 0; i < rows.length; i++) {
      if (rows[i] < 0 || (anyNull && nulls.get(rows[i]))) {
        taken.nulls.set(i);
      }
    }
    return taken;
  }

  /** About how much heap the values take. */
  public abstract long bytes();

  /** Orders two rows that are not null, as Spark does. */
  public abstract IntComparator comparator();

  /** Numbers the distinct values in order of first appearance. Null is a value like any other. */
  abstract Groups groups();

  final void copyNulls(int at, Vec source, int from, int to) {
    if (source.hasNulls()) {
      BitSet range = source.nulls.get(from, to);
      for (int row = range.nextSetBit(0); row >= 0; row = range.nextSetBit(row + 1)) {
        nulls.set(at + row);
      }
    }
  }

  /** Makes room for more bytes of text, or elements of arrays. */
  public void reserveContent(long more) {}

  /** How many of those the rows have. */
  int content() {
    return 0;
  }

  abstract void addBlank();

  /** Copies values to just past the last one, without changing the size. */
  abstract void copyValues(Vec source, int from, int count);

  abstract Vec gather(int[] rows);

  static int grown(int length, long needed) {
    return (int) Math.min(MAX_LENGTH, Math.max(needed, Math.max(8, 2L * length)));
  }
}
