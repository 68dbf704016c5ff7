package kindling.frames.table;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import kindling.frames.FrameException;
import kindling.frames.ObjectColumn;
import kindling.frames.vector.Casts;
import kindling.frames.vector.DoubleVec;
import kindling.frames.vector.IntVec;
import kindling.frames.vector.LongVec;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.DateColumn;
import tech.tablesaw.api.DateTimeColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.FloatColumn;
import tech.tablesaw.api.InstantColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.ShortColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.TimeColumn;
import tech.tablesaw.columns.Column;
import tech.tablesaw.columns.booleans.BooleanColumnType;

/** Makes the Tablesaw column for a vector. The Spark type alone picks its class. */
public final class ColumnMaker {
  static {
    TablesawSetup.ensure();
  }

  /** The Spark type that each of Tablesaw's classes holds. */
  static final Map<Class<?>, DataType> TYPES =
      Map.ofEntries(
          Map.entry(DoubleColumn.class, DataTypes.DoubleType),
          Map.entry(FloatColumn.class, DataTypes.FloatType),
          Map.entry(LongColumn.class, DataTypes.LongType),
          Map.entry(IntColumn.class, DataTypes.IntegerType),
          Map.entry(ShortColumn.class, DataTypes.ShortType),
          Map.entry(BooleanColumn.class, DataTypes.BooleanType),
          Map.entry(StringColumn.class, DataTypes.StringType),
          Map.entry(DateColumn.class, DataTypes.DateType),
          Map.entry(InstantColumn.class, DataTypes.TimestampType),
          Map.entry(DateTimeColumn.class, DataTypes.TimestampNTZType),
          Map.entry(TimeColumn.class, new TimeType(6)));

  private ColumnMaker() {}

  /** The class of the columns of a type. */
  public static Class<?> classOf(DataType type) {
    DataType held = type instanceof ByteType ? DataTypes.ShortType : type;
    return TYPES.entrySet().stream()
        .filter(entry -> entry.getValue().getClass().isInstance(held))
        .<Class<?>>map(Map.Entry::getKey)
        .findAny()
        .orElse(ObjectColumn.class);
  }

  /** The Spark type that one of Tablesaw's column classes holds. */
  public static Optional<DataType> typeOf(Class<?> columnClass) {
    return Optional.ofNullable(TYPES.get(columnClass));
  }

  /**
   * Makes a column that takes over the vector. If Tablesaw's class would read some value as another
   * one, an exact object column stands in.
   */
  public static Column<?> make(StructField field, Vec values) {
    Column<?> column = firstMisread(values) < 0 ? typed(field.name(), values) : null;
    return column == null ? exact(field, values) : Origin.attach(field, column);
  }

  /** Makes an object column of any vector. */
  public static <T> ObjectColumn<T> exact(StructField field, Vec values) {
    ObjectColumn<T> column = new SparkColumn<>(field.name(), values);
    Origin.attach(field, column);
    return column;
  }

  /** Refuses such a stand-in. {@code exactWay} starts the sentence that says what to do. */
  public static void requireReadable(Column<?> column, Supplier<String> exactWay) {
    StructField field = column instanceof ObjectColumn<?> ? Origin.of(column) : null;
    if (field == null || classOf(field.dataType()) == ObjectColumn.class) {
      return;
    }
    int row = firstMisread(ColumnReader.read(column));
    if (row >= 0) {
      throw new FrameException(
          String.format(
              "The column %s holds %s, which Tablesaw's %s would read as another value. %s, or"
                  + " change it in Spark first: %s.",
              column.name(),
              column.get(row),
              classOf(field.dataType()).getSimpleName(),
              exactWay.get(),
              cast(field.dataType()).formatted("col(\"" + column.name() + "\")")));
    }
  }

  private static String cast(DataType type) {
    if (type instanceof TimestampType) {
      return "date_trunc(\"millisecond\", %s)";
    } else if (type instanceof TimestampNTZType) {
      return "date_trunc(\"millisecond\", %s).cast(\"timestamp_ntz\")";
    } else if (type instanceof TimeType) {
      return "%s.cast(\"time(3)\")";
    } else if (type instanceof DateType) {
      return "%s.cast(\"string\")";
    }
    return type instanceof LongType ? "%s.cast(\"double\")" : "%s.cast(\"long\")";
  }

  /** The first row that Tablesaw would take for missing, cut short or wrap around, or -1. */
  private static int firstMisread(Vec values) {
    DataType type = values.type();
    IntPredicate misread;
    if (values instanceof LongVec longs && type instanceof LongType) {
      return longs.indexOf(Long.MIN_VALUE, 0);
    } else if (values instanceof LongVec longs && type instanceof TimeType) {
      misread = row -> longs.get(row) % 1_000_000 != 0;
    } else if (values instanceof LongVec longs && isTimestamp(type)) {
      misread = row -> !Packed.holdsMicros(longs.get(row));
    } else if (values instanceof IntVec ints && type instanceof DateType) {
      misread = row -> !Packed.holdsDay(ints.get(row));
    } else if (values instanceof IntVec ints && Casts.isInteger(type)) {
      return ints.indexOf(type instanceof IntegerType ? Integer.MIN_VALUE : Short.MIN_VALUE, 0);
    } else {
      return -1;
    }
    for (int row = 0; row < values.size(); row++) {
      if (misread.test(row) && !values.isNull(row)) {
        return row;
      }
    }
    return -1;
  }

  private static @Nullable Column<?> typed(String name, Vec values) {
    if (values instanceof DoubleVec doubles) {
      return doubles(name, doubles);
    } else if (values instanceof LongVec longs) {
      return longs(name, longs);
    } else if (values instanceof IntVec ints) {
      return ints(name, ints);
    }
    return values instanceof TextVec
        ? StringColumn.createInternal(name, new TextDictionary(values))
        : null;
  }

  private static DoubleColumn doubles(String name, DoubleVec source) {
    double[] values = source.values();
    for (int row = 0; row < source.size(); row++) {
      if (Double.isNaN(values[row])) {
        values[row] = Double.longBitsToDouble(Packed.REAL_DOUBLE_NAN);
      }
    }
    forNulls(source, row -> values[row] = Double.NaN);
    return Storage.DOUBLES.wrap(name, DoubleArrayList.wrap(values, source.size()));
  }

  private static @Nullable Column<?> longs(String name, LongVec source) {
    DataType type = source.type();
    long[] values = source.values();
    if (type instanceof TimeType) {
      int[] times = new int[source.size()];
      Arrays.setAll(times, row -> Packed.time((int) (values[row] / 1_000_000)));
      forNulls(source, row -> times[row] = Integer.MIN_VALUE);
      return TimeColumn.createInternal(name, times);
    }
    if (isTimestamp(type)) {
      Packed.packDateTimes(values, source.size());
    } else if (!(type instanceof LongType)) {
      return null;
    }
    forNulls(source, row -> values[row] = Long.MIN_VALUE);
    LongArrayList list = LongArrayList.wrap(values, source.size());
    if (type instanceof LongType) {
      return Storage.LONGS.wrap(name, list);
    }
    return type instanceof TimestampType
        ? Storage.INSTANTS.wrap(name, list)
        : Storage.DATE_TIMES.wrap(name, list);
  }

  private static @Nullable Column<?> ints(String name, IntVec source) {
    DataType type = source.type();
    int[] values = source.values();
    if (type instanceof DateType) {
      for (int row = 0; row < source.size(); row++) {
        values[row] = Packed.date(values[row]);
      }
    } else if (!(type instanceof IntegerType)) {
      return narrow(name, source);
    }
    forNulls(source, row -> values[row] = Integer.MIN_VALUE);
    IntArrayList list = IntArrayList.wrap(values, source.size());
    return type instanceof DateType
        ? Storage.DATES.wrap(name, list)
        : Storage.INTS.wrap(name, list);
  }

  private static @Nullable Column<?> narrow(String name, IntVec source) {
    DataType type = source.type();
    Column<?> column;
    if (type instanceof FloatType) {
      float[] floats = new float[source.size()];
      for (int row = 0; row < floats.length; row++) {
        float value = Float.intBitsToFloat(source.get(row));
        floats[row] = Float.isNaN(value) ? Float.intBitsToFloat(Packed.REAL_FLOAT_NAN) : value;
      }
      column = FloatColumn.create(name, floats);
    } else if (type instanceof BooleanType) {
      BooleanColumn flags = BooleanColumn.create(name);
      for (int row = 0; row < source.size(); row++) {
        flags.append(source.isNull(row) ? BooleanColumnType.MISSING_VALUE : (byte) source.get(row));
      }
      return flags;
    } else if (Casts.isInteger(type)) {
      short[] shorts = new short[source.size()];
      for (int row = 0; row < shorts.length; row++) {
        shorts[row] = (short) source.get(row);
      }
      column = ShortColumn.create(name, shorts);
    } else {
      return null;
    }
    forNulls(source, column::setMissing);
    return column;
  }

  private static boolean isTimestamp(DataType type) {
    return type instanceof TimestampType || type instanceof TimestampNTZType;
  }

  private static void forNulls(Vec source, java.util.function.IntConsumer action) {
    BitSet nulls = source.nulls();
    for (int row = nulls.nextSetBit(0); row >= 0; row = nulls.nextSetBit(row + 1)) {
      action.accept(row);
    }
  }
}
