package kindling.frames.spark;

import java.lang.reflect.Array;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import kindling.frames.vector.Misfit;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Turns Java values into Spark's internal ones. A value that its type cannot hold exactly is a
 * {@link Misfit}; only double to float rounds.
 */
public final class SparkValues {
  private SparkValues() {}

  /** Makes a vector of Java values. */
  public static Vec vector(
      DataType type, int size, IntFunction<? extends @Nullable Object> values) {
    Converter writer = writer(type);
    Vec vector = Vec.empty(type, size);
    for (int row = 0; row < size; row++) {
      InternalValues.add(vector, writer.convertOrNull(values.apply(row)));
    }
    return vector;
  }

  /** Converts Java values to one type. */
  public static Converter writer(DataType type) {
    if (type instanceof ArrayType array) {
      return arrays(array);
    } else if (type instanceof MapType map) {
      return maps(map);
    } else if (type instanceof StructType struct) {
      return structs(struct);
    } else if (type instanceof org.apache.spark.sql.types.NumericType) {
      return value -> Numbers.exactly(type, as(Number.class, value, type));
    } else if (type instanceof BooleanType) {
      return value -> as(Boolean.class, value, type);
    } else if (type instanceof BinaryType) {
      return value -> as(byte[].class, value, type).clone();
    } else if (type instanceof StringType) {
      return value ->
          UTF8String.fromBytes(
              TextVec.encode(
                  (value instanceof Character ? value : as(CharSequence.class, value, type))
                      .toString()));
    } else if (Times.isTime(type)) {
      return value -> Times.exactly(type, value);
    }
    var sparks = CatalystTypeConverters.createToCatalystConverter(type);
    return value -> {
      try {
        Object converted = type instanceof NullType ? null : sparks.apply(value);
        if (converted != null && CodeGenerator.javaClass(type).isInstance(converted)) {
          return converted;
        }
      } catch (RuntimeException e) {
        throw new Misfit(value, type, String.valueOf(e.getMessage()));
      }
      throw new Misfit(value, type, "Declare a type that holds it.");
    };
  }

  static <T> T as(Class<T> expected, Object value, DataType type) {
    if (!expected.isInstance(value)) {
      throw wrongClass(value, type);
    }
    return expected.cast(value);
  }

  private static Misfit wrongClass(Object value, DataType type) {
    String expected = JavaValues.classOf(type).getSimpleName();
    return new Misfit(
        value, type, "That type takes " + expected + " values: convert it, or change the type.");
  }

  private static Converter arrays(ArrayType type) {
    Converter element = writer(type.elementType());
    return value -> {
      @Nullable Object[] elements = elements(value, type);
      for (int i = 0; i < elements.length; i++) {
        elements[i] = part(elements[i], element, type.containsNull(), value, type);
      }
      return new GenericArrayData(elements);
    };
  }

  private static @Nullable Object[] elements(Object value, ArrayType type) {
    if (value instanceof Collection<?> collection) {
      return collection.toArray(new Object[0]);
    }
    if (value instanceof scala.collection.Seq<?> seq) {
      return Scala.list(seq).toArray();
    }
    if (!value.getClass().isArray()) {
      throw wrongClass(value, type);
    }
    return IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).toArray();
  }

  private static Converter maps(MapType type) {
    Converter key = writer(type.keyType());
    Converter entryValue = writer(type.valueType());
    Converter keyReader = JavaValues.reader(type.keyType());
    return value -> {
      Map<?, ?> map =
          value instanceof scala.collection.Map<?, ?> scalas
              ? CollectionConverters.asJava(scalas)
              : as(Map.class, value, type);
      @Nullable Object[] keys = new Object[map.size()];
      @Nullable Object[] values = new Object[map.size()];
      Set<@Nullable Object> seen = new HashSet<>();
      int i = 0;
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        keys[i] = part(entry.getKey(), key, false, value, type);
        if (!seen.add(keyReader.convertOrNull(keys[i]))) {
          throw new Misfit(value, type, "Two of its keys are equal in that type.");
        }
        values[i++] = part(entry.getValue(), entryValue, type.valueContainsNull(), value, type);
      }
      return new ArrayBasedMapData(new GenericArrayData(keys), new GenericArrayData(values));
    };
  }

  private static Converter structs(StructType type) {
    StructField[] fields = type.fields();
    List<Converter> writers = Schemas.types(type).stream().map(SparkValues::writer).toList();
    return value -> {
      @Nullable Object[] values = Structs.values(value, type);
      for (int i = 0; i < values.length; i++) {
        values[i] = part(values[i], writers.get(i), fields[i].nullable(), value, type);
      }
      return new GenericInternalRow(values);
    };
  }

  private static @Nullable Object part(
      @Nullable Object part, Converter writer, boolean nullable, Object whole, DataType type) {
    if (part == null && !nullable) {
      throw new Misfit(whole, type, "It holds a null where the type allows none.");
    }
    return writer.convertOrNull(part);
  }
}
