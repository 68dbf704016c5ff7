package kindling.frames.vector;

import it.unimi.dsi.fastutil.ints.IntComparator;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/** Decimals of up to 18 digits, each kept as a long without its point. */
public final class DecimalVec extends ObjectVec {
  private final int precision;
  private final int scale;
  private final LongVec digits;

  /** Takes over the digits, which have no nulls of their own. */
  public DecimalVec(DecimalType type, LongVec digits) {
    super(type);
    precision = type.precision();
    scale = type.scale();
    this.digits = digits;
    size = digits.size;
  }

  public LongVec digits() {
    return digits;
  }

  @Override
  public Object get(int row) {
    return Decimal.createUnsafe(digits.get(row), precision, scale);
  }

  @Override
  public void add(Object value) {
    Decimal decimal = (Decimal) value;
    // Spark rounds in this way when it stores a value that has another scale than its column.
    digits.add(
        decimal.scale() == scale
            ? decimal.toUnscaledLong()
            : decimal
                .toJavaBigDecimal()
                .setScale(scale, RoundingMode.HALF_UP)
                .unscaledValue()
                .longValueExact());
    size++;
  }

  /** Appends values that are given as {@link NumberVec#write} writes their digits. */
  public void read(ByteBuffer in, int count) {
    digits.read(in, count);
    size += count;
  }

  @Override
  public long bytes() {
    return digits.bytes();
  }

  @Override
  public IntComparator comparator() {
    return digits.comparator();
  }

  @Override
  Groups groups() {
    return Groups.ofLongs(size, nulls, digits.values());
  }

  @Override
  void addBlank() {
    digits.add(0);
    size++;
  }

  @Override
  void copyValues(Vec source, int from, int count) {
    digits.addRange(((DecimalVec) source).digits, from, from + count);
  }

  @Override
  Vec gather(int[] rows) {
    return new DecimalVec((DecimalType) type(), (LongVec) digits.gather(rows));
  }
}
