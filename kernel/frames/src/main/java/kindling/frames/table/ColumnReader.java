package kindling.frames.table;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import kindling.frames.ObjectColumn;
import kindling.frames.spark.SparkValues;
import kindling.frames.vector.Casts;
import kindling.frames.vector.DoubleVec;
import kindling.frames.vector.FlatTextVec;
import kindling.frames.vector.IntVec;
import kindling.frames.vector.LongVec;
import kindling.frames.vector.Misfit;
import kindling.frames.vector.ObjectVec;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.DateColumn;
import tech.tablesaw.api.DateTimeColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.FloatColumn;
import tech.tablesaw.api.InstantColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.columns.Column;

/** Copies the exact values out of any Tablesaw column. Missing becomes null. */
public final class ColumnReader {

  private ColumnReader() {}

  /** Reads a column as its own Spark type. */
  public static Vec read(Column<?> column) {
    try {
      return read(column, Columns.type(column));
    } catch (Misfit e) {
      throw e.explain("The column " + column.name() + " holds");
    }
  }

  /** Reads a column as a declared type, or throws {@link Misfit}. */
  public static Vec read(Column<?> column, DataType type) {
    return read(column, type, row -> false);
  }

  /** The same, but on the rows that {@code keepsBlank} accepts, a computed "" stays "". */
  public static Vec read(Column<?> column, DataType type, IntPredicate keepsBlank) {
    Vec stored = stored(column, null, keepsBlank);
    return stored == null
        ? SparkValues.vector(type, column.size(), column::get)
        : Casts.to(type, stored);
  }

  /**
   * Copies some rows, or all, in the type that the column stores. A row of -1 gives null. The
   * result is null for a column that stores Java objects.
   */
  static @Nullable Vec stored(Column<?> column, int @Nullable [] rows) {
    try {
      return stored(column, rows, row -> false);
    } catch (Misfit e) {
      throw e.explain("The column " + column.name() + " holds");
    }
  }

  private static @Nullable Vec stored(
      Column<?> column, int @Nullable [] rows, IntPredicate keepsBlank) {
    boolean fromSpark = Origin.of(column) != null;
    if (column instanceof DoubleColumn doubles) {
      return doubles(Storage.DOUBLES.of(doubles), rows, fromSpark);
    } else if (column instanceof LongColumn longs) {
      return longs(DataTypes.LongType, Storage.LONGS.of(longs), rows);
    } else if (column instanceof IntColumn ints) {
      return ints(DataTypes.IntegerType, Storage.INTS.of(ints), rows);
    } else if (column instanceof StringColumn strings) {
      return strings(strings, rows, keepsBlank);
    } else if (column instanceof InstantColumn instants) {
      return unpack(longs(DataTypes.TimestampType, Storage.INSTANTS.of(instants), rows));
    } else if (column instanceof DateTimeColumn times) {
      return unpack(longs(DataTypes.TimestampNTZType, Storage.DATE_TIMES.of(times), rows));
    } else if (column instanceof DateColumn dates) {
      return unpack(ints(DataTypes.DateType, Storage.DATES.of(dates), rows));
    } else if (column instanceof ObjectColumn<?>) {
      Vec source = column instanceof SparkColumn<?> spark ? spark.cells.source() : null;
      return source == null ? null : pick(source, rows);
    }
    return boxed(column, rows, fromSpark);
  }

  private static Vec doubles(DoubleArrayList list, int @Nullable [] rows, boolean fromSpark) {
    DoubleVec copy =
        (DoubleVec) pick(new DoubleVec(DataTypes.DoubleType, list.elements(), list.size()), rows);
    double[] values = copy.values();
    for (int row = 0; row < copy.size(); row++) {
      if (Double.isNaN(values[row])) {
        if (!fromSpark || Double.doubleToRawLongBits(values[row]) != Packed.REAL_DOUBLE_NAN) {
          copy.nulls().set(row);
        }
        values[row] = Double.NaN;
      }
    }
    return copy;
  }

  private static LongVec longs(DataType type, LongArrayList list, int @Nullable [] rows) {
    LongVec copy = (LongVec) pick(new LongVec(type, list.elements(), list.size()), rows);
    for (int row = 0; (row = copy.indexOf(Long.MIN_VALUE, row)) >= 0; ) {
      copy.nulls().set(row);
    }
    return copy;
  }

  private static IntVec ints(DataType type, IntArrayList list, int @Nullable [] rows) {
    IntVec copy = (IntVec) pick(new IntVec(type, list.elements(), list.size()), rows);
    for (int row = 0; (row = copy.indexOf(Integer.MIN_VALUE, row)) >= 0; ) {
      copy.nulls().set(row);
    }
    return copy;
  }

  private static Vec unpack(LongVec times) {
    for (int row = 0; row < times.size(); row++) {
      times.values()[row] = times.isNull(row) ? 0 : Packed.micros(times.get(row));
    }
    return times;
  }

  private static Vec unpack(IntVec dates) {
    for (int row = 0; row < dates.size(); row++) {
      dates.values()[row] = dates.isNull(row) ? 0 : Packed.day(dates.get(row));
    }
    return dates;
  }

  private static Vec strings(StringColumn column, int @Nullable [] rows, IntPredicate keepsBlank) {
    TextDictionary exact = column.getDictionary() instanceof TextDictionary ours ? ours : null;
    Vec source = exact == null ? null : exact.cells.source();
    if (source != null) {
      return pick(source, rows);
    }
    int size = rows == null ? column.size() : rows.length;
    FlatTextVec copy = (FlatTextVec) Vec.empty(Columns.type(column), size);
    for (int i = 0; i < size; i++) {
      int row = rows == null ? i : rows[i];
      String value = row < 0 ? null : column.get(row);
      if (value != null && value.isEmpty()) {
        String blank = keepsBlank.test(row) ? "" : null;
        value = exact == null ? blank : exact.exact(row, blank);
      }
      if (value == null) {
        copy.addNull();
      } else {
        copy.add(value);
      }
    }
    return copy;
  }

  private static Vec boxed(Column<?> column, int @Nullable [] rows, boolean fromSpark) {
    IntFunction<@Nullable Object> value = row -> column.isMissing(row) ? null : column.get(row);
    if (column instanceof FloatColumn floats && fromSpark) {
      value =
          row ->
              Float.floatToRawIntBits(floats.getFloat(row)) == Packed.REAL_FLOAT_NAN
                  ? (Float) Float.NaN
                  : floats.get(row);
    }
    IntFunction<@Nullable Object> read = value;
    DataType type = Columns.storedType(column);
    return rows == null
        ? SparkValues.vector(type, column.size(), read)
        : SparkValues.vector(type, rows.length, i -> rows[i] < 0 ? null : read.apply(rows[i]));
  }

  /** Only number arrays are ever changed in place, so whole vectors of other kinds are shared. */
  private static Vec pick(Vec source, int @Nullable [] rows) {
    if (rows != null) {
      return source.take(rows);
    }
    return source instanceof TextVec || source instanceof ObjectVec ? source : source.copy();
  }
}
