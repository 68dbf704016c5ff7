package kindling.frames.spark;

import java.util.function.IntFunction;
import kindling.frames.vector.ArrayVec;
import kindling.frames.vector.DoubleVec;
import kindling.frames.vector.FlatTextVec;
import kindling.frames.vector.IntVec;
import kindling.frames.vector.LongVec;
import kindling.frames.vector.NumberVec;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.jspecify.annotations.Nullable;

/** Copies Spark's column vectors, which a scan reuses for its next batch, in bulk. */
final class ColumnVectors {
  private ColumnVectors() {}

  static Vec copy(ColumnVector source, DataType type, int rows) {
    if (!Vec.isBulk(type)) {
      return oneByOne(source, type, rows);
    }
    NumberVec copy = NumberVec.ofZeros(type, rows);
    copyInto(copy, 0, source, rows);
    return copy;
  }

  /** Overwrites rows of a vector of a bulk type. Threads may fill different rows at once. */
  static void copyInto(NumberVec target, int at, ColumnVector source, int rows) {
    if (!source.hasNull()) {
      copyRun(target, at, source, 0, rows);
      return;
    }
    // Reading the value of a null may throw, so the values are read in the runs between nulls.
    synchronized (target) {
      int from = 0;
      for (int row = 0; row < rows; row++) {
        if (source.isNullAt(row)) {
          target.nulls().set(at + row);
          if (from < row) {
            copyRun(target, at, source, from, row);
          }
          from = row + 1;
        }
      }
      copyRun(target, at, source, from, rows);
    }
  }

  private static void copyRun(NumberVec target, int at, ColumnVector source, int from, int to) {
    if (target instanceof DoubleVec doubles) {
      double[] values = doubles.values();
      for (int row = from; row < to; row++) {
        values[at + row] = source.getDouble(row);
      }
    } else if (target instanceof LongVec longs) {
      long[] values = longs.values();
      for (int row = from; row < to; row++) {
        values[at + row] = source.getLong(row);
      }
    } else {
      boolean floats = target.type() instanceof FloatType;
      int[] values = ((IntVec) target).values();
      for (int row = from; row < to; row++) {
        values[at + row] =
            floats ? Float.floatToRawIntBits(source.getFloat(row)) : source.getInt(row);
      }
    }
  }

  static Vec oneByOne(ColumnVector source, DataType type, int rows) {
    Vec copy = Vec.empty(type, rows);
    ColumnarArray values = new ColumnarArray(source, 0, rows);
    for (int row = 0; row < rows; row++) {
      if (source.isNullAt(row)) {
        copy.addNull();
      } else if (copy instanceof FlatTextVec text) {
        InternalValues.addText(text, source.getUTF8String(row));
      } else if (copy instanceof ArrayVec arrays) {
        arrays.add(source.getArray(row));
      } else if (type instanceof DecimalType decimal) {
        InternalValues.add(copy, source.getDecimal(row, decimal.precision(), decimal.scale()));
      } else {
        InternalValues.add(copy, detach(values.get(row, type), type));
      }
    }
    return copy;
  }

  /** Reads nested values element by element, as their own {@code copy} makes such bulk reads. */
  private static Object detach(Object value, DataType declared) {
    DataType type = declared instanceof UserDefinedType<?> custom ? custom.sqlType() : declared;
    if (type instanceof ArrayType array) {
      return elements((ArrayData) value, array.elementType());
    }
    if (type instanceof MapType map) {
      MapData entries = (MapData) value;
      return new ArrayBasedMapData(
          elements(entries.keyArray(), map.keyType()),
          elements(entries.valueArray(), map.valueType()));
    }
    if (type instanceof StructType struct) {
      StructField[] fields = struct.fields();
      return new GenericInternalRow(
          parts((InternalRow) value, fields.length, i -> fields[i].dataType()));
    }
    return value;
  }

  private static ArrayData elements(ArrayData array, DataType type) {
    int size = array.numElements();
    boolean full = true;
    for (int i = 0; i < size && full; i++) {
      full = !array.isNullAt(i);
    }
    // Boxed, an array of numbers would take several times the heap.
    if (full && type instanceof IntegerType) {
      return UnsafeArrayData.fromPrimitiveArray(array.toIntArray());
    } else if (full && type instanceof LongType) {
      return UnsafeArrayData.fromPrimitiveArray(array.toLongArray());
    } else if (full && type instanceof DoubleType) {
      return UnsafeArrayData.fromPrimitiveArray(array.toDoubleArray());
    }
    return new GenericArrayData(parts(array, size, i -> type));
  }

  private static @Nullable Object[] parts(
      SpecializedGetters whole, int count, IntFunction<DataType> types) {
    @Nullable Object[] parts = new Object[count];
    for (int i = 0; i < count; i++) {
      parts[i] =
          whole.isNullAt(i)
              ? null
              : detach(InternalValues.part(whole, i, types.apply(i)), types.apply(i));
    }
    return parts;
  }
}
