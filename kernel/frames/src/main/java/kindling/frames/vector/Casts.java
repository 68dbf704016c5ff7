package kindling.frames.vector;

import java.util.List;
import kindling.frames.spark.JavaValues;
import kindling.frames.spark.SparkValues;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/** Changes the type of a vector where every value survives, and throws {@link Misfit} otherwise. */
public final class Casts {
  /** A double holds every whole number below this in size, and only some from here on. */
  public static final long EXACT_IN_DOUBLE = 1L << 53;

  private static final List<DataType> INTEGERS =
      List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);

  private Casts() {}

  public static boolean isInteger(DataType type) {
    return INTEGERS.contains(type);
  }

  /** Whether values of one numeric type may be handed to code that asks for the other. */
  public static boolean widens(DataType from, DataType to) {
    if (to instanceof DoubleType) {
      return isInteger(from) || from instanceof FloatType;
    }
    return isInteger(from)
        && (to instanceof DecimalType
            || to instanceof FloatType
            || INTEGERS.indexOf(from) <= INTEGERS.indexOf(to));
  }

  /** Returns the vector itself if it has the type already. */
  public static Vec to(DataType type, Vec source) {
    if (source.type().equals(type)) {
      return source;
    }
    Vec quick = numeric(type, source);
    if (quick != null) {
      quick.nulls.or(source.nulls);
      return quick;
    }
    return SparkValues.vector(type, source.size, JavaValues.of(source));
  }

  /**
   * The casts that Tablesaw's all-double arithmetic makes common. Null leaves it to the general
   * way.
   */
  private static @Nullable Vec numeric(DataType type, Vec source) {
    int size = source.size;
    if (type instanceof DoubleType && isInteger(source.type())) {
      double[] doubles = new double[size];
      for (int row = 0; row < size; row++) {
        long value = source instanceof LongVec longs ? longs.get(row) : ((IntVec) source).get(row);
        if ((value > EXACT_IN_DOUBLE || value < -EXACT_IN_DOUBLE) && !source.isNull(row)) {
          return null;
        }
        doubles[row] = (double) value;
      }
      return new DoubleVec(type, doubles, size);
    }
    if (type instanceof LongType && source instanceof DoubleVec doubles) {
      long[] longs = new long[size];
      for (int row = 0; row < size; row++) {
        double value = doubles.get(row);
        longs[row] = (long) value;
        boolean exact = (double) longs[row] == value && Math.abs(value) < (double) EXACT_IN_DOUBLE;
        if (!exact && !source.isNull(row)) {
          return null;
        }
      }
      return new LongVec(type, longs, size);
    }
    return null;
  }
}
