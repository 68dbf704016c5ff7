package kindling.frames.spark;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import kindling.frames.vector.ArrayVec;
import kindling.frames.vector.Spans;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/** The Java form of each Spark type: boxed numbers, {@code java.time}, lists, maps and rows. */
public final class JavaValues {
  private record Form(Class<?> javaClass, Converter converter) {}

  private JavaValues() {}

  /** The class that values of a type arrive as. */
  public static Class<?> classOf(DataType type) {
    return form(type, false).javaClass;
  }

  /** Reads internal values. Each list or map is a fresh one that the receiver may change. */
  public static Converter reader(DataType type) {
    return form(type, true).converter;
  }

  /**
   * Reads a vector by row. Lists and maps are read-only, as a change could not reach the vector.
   */
  public static IntFunction<@Nullable Object> of(Vec source) {
    if (source instanceof TextVec text) {
      return row -> text.isNull(row) ? null : text.get(row);
    }
    if (source instanceof ArrayVec arrays) {
      IntFunction<@Nullable Object> elements = of(arrays.elements());
      return row -> arrays.isNull(row) ? null : list(elements, arrays.spans(), row);
    }
    Converter converter = form(source.type(), false).converter;
    return row -> converter.convertOrNull(InternalValues.get(source, row));
  }

  /** Makes a row of Java values. */
  public static Row row(@Nullable Object[] values, @Nullable StructType schema) {
    return new JavaRow(values, schema);
  }

  /** A stand-in whose {@code equals} and {@code hashCode} agree with Spark's grouping. */
  public static @Nullable Object key(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    } else if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue() + 0.0;
    } else if (value instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros();
    } else if (value instanceof List<?> list) {
      return list.stream().map(JavaValues::key).toList();
    } else if (value instanceof Row row) {
      return IntStream.range(0, row.size()).mapToObj(i -> key(row.get(i))).toList();
    } else if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> keys = new HashMap<>();
      map.forEach((k, v) -> keys.put(key(k), key(v)));
      return keys;
    }
    return value;
  }

  private static List<@Nullable Object> list(
      IntFunction<@Nullable Object> elements, Spans spans, int row) {
    int start = spans.start(row);
    @Nullable Object[] values = new Object[spans.length(row)];
    for (int i = 0; i < values.length; i++) {
      values[i] = elements.apply(start + i);
    }
    return Collections.unmodifiableList(Arrays.asList(values));
  }

  private static Form form(DataType type, boolean modifiable) {
    Class<?> boxed = Schemas.boxedClass(type);
    if (boxed != null) {
      return new Form(boxed, value -> value);
    } else if (type instanceof StringType) {
      return new Form(String.class, Object::toString);
    } else if (type instanceof BinaryType) {
      return new Form(byte[].class, value -> ((byte[]) value).clone());
    } else if (type instanceof DecimalType) {
      return new Form(BigDecimal.class, value -> ((Decimal) value).toJavaBigDecimal());
    } else if (type instanceof DateType) {
      return new Form(LocalDate.class, days -> LocalDate.ofEpochDay((Integer) days));
    } else if (type instanceof TimestampType) {
      return new Form(Instant.class, micros -> DateTimeUtils.microsToInstant((Long) micros));
    } else if (type instanceof TimestampNTZType) {
      return new Form(
          LocalDateTime.class, micros -> DateTimeUtils.microsToLocalDateTime((Long) micros));
    } else if (type instanceof TimeType) {
      return new Form(LocalTime.class, nanos -> LocalTime.ofNanoOfDay((Long) nanos));
    } else if (type instanceof DayTimeIntervalType) {
      return new Form(Duration.class, micros -> IntervalUtils.microsToDuration((Long) micros));
    } else if (type instanceof YearMonthIntervalType) {
      return new Form(Period.class, months -> IntervalUtils.monthsToPeriod((Integer) months));
    } else if (type instanceof ArrayType array) {
      return new Form(List.class, lists(array.elementType(), modifiable));
    } else if (type instanceof MapType map) {
      return new Form(Map.class, maps(map, modifiable));
    } else if (type instanceof StructType struct) {
      return new Form(Row.class, rows(struct, modifiable));
    }
    // Variants, geometries and user-defined types have a Java class of Spark's choosing.
    return new Form(Object.class, CatalystTypeConverters.createToScalaConverter(type)::apply);
  }

  private static Converter lists(DataType elementType, boolean modifiable) {
    Converter element = form(elementType, modifiable).converter;
    return value -> {
      ArrayData array = (ArrayData) value;
      List<@Nullable Object> list = new ArrayList<>(array.numElements());
      for (int i = 0; i < array.numElements(); i++) {
        list.add(
            array.isNullAt(i) ? null : element.convert(InternalValues.part(array, i, elementType)));
      }
      return modifiable ? list : Collections.unmodifiableList(list);
    };
  }

  private static Converter maps(MapType type, boolean modifiable) {
    Converter keyLists = lists(type.keyType(), modifiable);
    Converter valueLists = lists(type.valueType(), modifiable);
    return value -> {
      List<?> keys = (List<?>) keyLists.convert(((MapData) value).keyArray());
      List<?> values = (List<?>) valueLists.convert(((MapData) value).valueArray());
      Map<Object, @Nullable Object> map = new LinkedHashMap<>();
      for (int i = 0; i < keys.size(); i++) {
        map.put(keys.get(i), values.get(i));
      }
      return modifiable ? map : Collections.unmodifiableMap(map);
    };
  }

  private static Converter rows(StructType type, boolean modifiable) {
    List<DataType> types = Schemas.types(type);
    List<Converter> fields = types.stream().map(t -> form(t, modifiable).converter).toList();
    return value -> {
      InternalRow struct = (InternalRow) value;
      @Nullable Object[] values = new Object[types.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] =
            struct.isNullAt(i)
                ? null
                : fields.get(i).convert(InternalValues.part(struct, i, types.get(i)));
      }
      return new JavaRow(values, type);
    };
  }
}
