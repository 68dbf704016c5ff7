package kindling.frames.spark;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import kindling.frames.FrameException;
import kindling.frames.vector.Batch;
import kindling.frames.vector.BoxedVec;
import kindling.frames.vector.DoubleVec;
import kindling.frames.vector.FlatTextVec;
import kindling.frames.vector.IntVec;
import kindling.frames.vector.LongVec;
import kindling.frames.vector.NumberVec;
import kindling.frames.vector.ObjectVec;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Moves single values in Spark's internal form into and out of vectors. */
public final class InternalValues {
  private static final int REFERENCE_BYTES = 8;
  private static final int OBJECT_BYTES = 48;
  private static final int FEW_BYTES = 16;

  private InternalValues() {}

  /** Spark's order for values that are not null. */
  public static Comparator<Object> ordering(DataType type) {
    if (!RowOrdering.isOrderable(type)) {
      throw new FrameException(
          "Values of the type " + type.catalogString() + " have no order, so cannot be sorted.");
    }
    return TypeUtils.getInterpretedOrdering(type);
  }

  /** A rough measure of the heap that a value takes, for the size limits. */
  public static long heapBytes(@Nullable Object value) {
    return value == null ? REFERENCE_BYTES : OBJECT_BYTES + contentBytes(value);
  }

  /** Copies a string into a vector. Generated code calls this. */
  public static void addText(FlatTextVec target, UTF8String value) {
    if (value.getBaseObject() instanceof byte[] bytes) {
      int from = (int) (value.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET);
      target.add(bytes, from, value.numBytes());
      return;
    }
    int length = value.numBytes();
    int start = target.addUnfilled(length);
    byte[] data = target.data();
    // Spark's own copy is slow for a few bytes.
    if (length > FEW_BYTES) {
      value.writeToMemory(data, (long) Platform.BYTE_ARRAY_OFFSET + start);
    } else {
      for (int i = 0; i < length; i++) {
        data[start + i] = value.getByte(i);
      }
    }
  }

  /** A copy of whatever in a value Spark may overwrite. */
  public static Object copy(Object value) {
    return InternalRow.copyValue(value);
  }

  /** The length of an array. */
  public static int length(Object array) {
    return ((ArrayData) array).numElements();
  }

  /** Appends an array's elements, whose type is a bulk one. */
  public static void addElements(NumberVec target, Object value) {
    ArrayData array = (ArrayData) value;
    for (int i = 0, length = array.numElements(); i < length; i++) {
      if (array.isNullAt(i)) {
        target.addNull();
      } else if (target instanceof LongVec longs) {
        longs.add(array.getLong(i));
      } else if (target instanceof DoubleVec doubles) {
        doubles.add(array.getDouble(i));
      } else if (target.type() instanceof FloatType) {
        ((IntVec) target).add(Float.floatToRawIntBits(array.getFloat(i)));
      } else {
        ((IntVec) target).add(array.getInt(i));
      }
    }
  }

  /** Copies some rows of a bulk type into an array. */
  public static Object array(NumberVec source, int from, int to) {
    if (source.hasNulls() && !source.nulls().get(from, to).isEmpty()) {
      return new GenericArrayData(
          IntStream.range(from, to).mapToObj(row -> get(source, row)).toArray());
    }
    if (source instanceof LongVec longs) {
      return UnsafeArrayData.fromPrimitiveArray(Arrays.copyOfRange(longs.values(), from, to));
    } else if (source instanceof DoubleVec doubles) {
      return UnsafeArrayData.fromPrimitiveArray(Arrays.copyOfRange(doubles.values(), from, to));
    }
    return UnsafeArrayData.fromPrimitiveArray(
        Arrays.copyOfRange(((IntVec) source).values(), from, to));
  }

  /** A view of a string that is not null. Generated code calls this. */
  public static UTF8String text(TextVec source, int row) {
    return UTF8String.fromBytes(source.data(), source.start(row), source.length(row));
  }

  static @Nullable Object get(Vec source, int row) {
    if (source.isNull(row)) {
      return null;
    }
    if (source instanceof LongVec longs) {
      return longs.get(row);
    }
    if (source instanceof DoubleVec doubles) {
      return doubles.get(row);
    }
    if (source instanceof IntVec ints) {
      return box(ints.get(row), source.type());
    }
    return source instanceof TextVec text ? text(text, row) : ((ObjectVec) source).get(row);
  }

  /** Adds a value, copying whatever in it Spark may overwrite. */
  static void add(Vec target, @Nullable Object value) {
    if (value == null) {
      target.addNull();
    } else if (target instanceof LongVec longs) {
      longs.add((Long) value);
    } else if (target instanceof DoubleVec doubles) {
      doubles.add((Double) value);
    } else if (target instanceof IntVec ints) {
      ints.add(unbox(value));
    } else if (target instanceof FlatTextVec text) {
      addText(text, (UTF8String) value);
    } else {
      ((ObjectVec) target).add(value);
    }
  }

  /**
   * A part of an array or struct that is not null. Spark's general getter looks up its type each
   * time.
   */
  static Object part(SpecializedGetters whole, int index, DataType type) {
    if (type instanceof IntegerType) {
      return whole.getInt(index);
    } else if (type instanceof LongType || type instanceof TimeType) {
      return whole.getLong(index);
    } else if (type instanceof DoubleType) {
      return whole.getDouble(index);
    }
    return type instanceof StringType ? whole.getUTF8String(index) : whole.get(index, type);
  }

  /** One row of some vectors. */
  static InternalRow row(List<Vec> columns, int row) {
    @Nullable Object[] values = new Object[columns.size()];
    for (int column = 0; column < values.length; column++) {
      values[column] = get(columns.get(column), row);
    }
    return new GenericInternalRow(values);
  }

  /** The rows of a batch, one at a time. */
  static Iterator<InternalRow> rows(Batch batch) {
    return IntStream.range(0, batch.rows()).mapToObj(row -> row(batch.columns(), row)).iterator();
  }

  /** Spreads a vector of structs over one vector for each field. A null struct has null fields. */
  public static Batch fields(Vec structs) {
    Batch fields = Batch.empty(Schemas.types((StructType) structs.type()), structs.size());
    for (int row = 0; row < structs.size(); row++) {
      InternalRow struct = (InternalRow) get(structs, row);
      for (int i = 0; i < fields.columns().size(); i++) {
        Vec field = fields.column(i);
        add(field, struct == null || struct.isNullAt(i) ? null : part(struct, i, field.type()));
      }
    }
    return new Batch(fields.columns(), structs.size());
  }

  /** Makes a struct of each row of a batch. */
  public static Vec structs(StructType type, Batch fields, IntPredicate isNull) {
    BoxedVec structs = (BoxedVec) Vec.empty(type, fields.rows());
    for (int row = 0; row < fields.rows(); row++) {
      if (isNull.test(row)) {
        structs.addNull();
      } else {
        structs.keep(row(fields.columns(), row));
      }
    }
    return structs;
  }

  private static Object box(int value, DataType type) {
    if (type instanceof FloatType) {
      return Float.intBitsToFloat(value);
    }
    if (type instanceof BooleanType) {
      return value != 0;
    }
    if (type instanceof ShortType) {
      return (short) value;
    }
    return type instanceof ByteType ? (Object) (byte) value : (Object) value;
  }

  private static int unbox(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    return value instanceof Float number
        ? Float.floatToRawIntBits(number)
        : ((Number) value).intValue();
  }

  private static long heapBytesOfAll(@Nullable Object[] values) {
    long bytes = 0;
    for (Object value : values) {
      bytes += heapBytes(value);
    }
    return bytes;
  }

  private static long contentBytes(Object value) {
    if (value instanceof byte[] bytes) {
      return bytes.length;
    } else if (value instanceof UTF8String text) {
      return text.numBytes();
    } else if (value instanceof UnsafeRow row) {
      return row.getSizeInBytes();
    } else if (value instanceof UnsafeArrayData array) {
      return array.getSizeInBytes();
    } else if (value instanceof MapData map) {
      return heapBytes(map.keyArray()) + heapBytes(map.valueArray());
    } else if (value instanceof GenericArrayData array) {
      return heapBytesOfAll(array.array());
    } else if (value instanceof GenericInternalRow row) {
      return heapBytesOfAll(row.values());
    } else if (value instanceof org.apache.spark.unsafe.types.VariantVal variant) {
      return (long) variant.getValue().length + variant.getMetadata().length;
    }
    return 0;
  }
}
