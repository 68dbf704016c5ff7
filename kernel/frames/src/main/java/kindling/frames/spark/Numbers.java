package kindling.frames.spark;

import java.math.BigDecimal;
import java.math.RoundingMode;
import kindling.frames.vector.Casts;
import kindling.frames.vector.Misfit;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.ShortType;

/** Fits any Java number to a numeric Spark type, or says why it does not fit. */
final class Numbers {
  private static final String WIDEN = "It is out of range: declare a wider type.";

  private Numbers() {}

  static Object exactly(DataType type, Number number) {
    if (type instanceof DoubleType) {
      return isFloating(number) ? number.doubleValue() : same(number.doubleValue(), number, type);
    }
    if (type instanceof FloatType) {
      float rounded = number.floatValue();
      if (Float.isInfinite(rounded) && !Double.isInfinite(number.doubleValue())) {
        throw new Misfit(number, type, WIDEN);
      }
      return isFloating(number) ? rounded : (float) same(rounded, number, type);
    }
    if (type instanceof DecimalType decimal) {
      return decimal(decimal, number);
    }
    long whole = whole(number, type);
    Number narrow;
    if (type instanceof IntegerType) {
      narrow = (int) whole;
    } else if (type instanceof ShortType) {
      narrow = (short) whole;
    } else if (type instanceof ByteType) {
      narrow = (byte) whole;
    } else {
      narrow = whole;
    }
    if (narrow.longValue() != whole) {
      throw new Misfit(number, type, WIDEN);
    }
    return narrow;
  }

  private static long whole(Number number, DataType type) {
    if (isPrimitiveInteger(number)) {
      return number.longValue();
    }
    BigDecimal exact = big(number, type);
    if (exact.stripTrailingZeros().scale() > 0) {
      throw new Misfit(number, type, "It is not a whole number: round it, or declare double.");
    }
    if (exact.toBigInteger().bitLength() >= Long.SIZE) {
      throw new Misfit(number, type, WIDEN);
    }
    if (isFloating(number) && Math.abs(number.doubleValue()) >= (double) Casts.EXACT_IN_DOUBLE) {
      throw new Misfit(
          number,
          type,
          "A double this large may already be rounded, and Tablesaw's arithmetic is all in"
              + " doubles. Keep to longs, as column.map(x -> x + 1) does.");
    }
    return isFloating(number) ? number.longValue() : exact.longValue();
  }

  private static Decimal decimal(DecimalType type, Number number) {
    BigDecimal exact = big(number, type).stripTrailingZeros();
    if (exact.scale() > type.scale()) {
      throw new Misfit(
          number,
          type,
          "It has too many decimal places: round it with setScale, or declare a larger scale.");
    }
    if (exact.signum() != 0
        && exact.precision() - exact.scale() > type.precision() - type.scale()) {
      throw new Misfit(number, type, WIDEN);
    }
    BigDecimal scaled = exact.setScale(type.scale(), RoundingMode.UNNECESSARY);
    return Decimal.apply(scaled, type.precision(), type.scale());
  }

  /** Returns {@code converted} if it is the same number as the original. */
  private static double same(double converted, Number original, DataType type) {
    if (isPrimitiveInteger(original)
        && Math.abs(converted) < (double) Casts.EXACT_IN_DOUBLE
        && (long) converted == original.longValue()) {
      return converted;
    }
    if (Double.isFinite(converted)) {
      BigDecimal exact = big(original, type);
      // A fraction such as 0.1 has no exact double, but the nearest one reads back as 0.1.
      boolean fraction = exact.stripTrailingZeros().scale() > 0;
      Number nearest = type instanceof FloatType ? (Number) (float) converted : (Number) converted;
      if (exact.compareTo(fraction ? big(nearest, type) : new BigDecimal(converted)) == 0) {
        return converted;
      }
    }
    throw new Misfit(original, type, "It would be rounded: use a type that holds it exactly.");
  }

  private static BigDecimal big(Number number, DataType type) {
    if (isFloating(number) && !Double.isFinite(number.doubleValue())) {
      throw new Misfit(number, type, "Only float and double hold it.");
    }
    return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
  }

  private static boolean isFloating(Number number) {
    return number instanceof Double || number instanceof Float;
  }

  private static boolean isPrimitiveInteger(Number number) {
    return number instanceof Long
        || number instanceof Integer
        || number instanceof Short
        || number instanceof Byte;
  }
}
