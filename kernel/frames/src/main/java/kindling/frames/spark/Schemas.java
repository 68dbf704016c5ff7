package kindling.frames.spark;

import com.google.common.collect.Lists;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kindling.frames.FrameException;
import kindling.frames.vector.Words;
import org.apache.spark.sql.catalyst.analysis.AnsiTypeCoercion;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.VarcharType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Reads declared types, and holds the rules for names and for the type of a bare value. */
public final class Schemas {
  private static final Map<DataType, Class<?>> BOXED =
      Map.of(
          DataTypes.BooleanType, Boolean.class,
          DataTypes.ByteType, Byte.class,
          DataTypes.ShortType, Short.class,
          DataTypes.IntegerType, Integer.class,
          DataTypes.LongType, Long.class,
          DataTypes.FloatType, Float.class,
          DataTypes.DoubleType, Double.class);

  private static final List<DataType> SIMPLE_TYPES =
      Stream.concat(
              BOXED.keySet().stream(),
              Stream.of(
                  DataTypes.StringType,
                  DataTypes.BinaryType,
                  DataTypes.DateType,
                  DataTypes.TimestampType,
                  DataTypes.TimestampNTZType,
                  new TimeType(6),
                  DataTypes.createDayTimeIntervalType(),
                  DataTypes.createYearMonthIntervalType()))
          .toList();

  private Schemas() {}

  /** Reads a type such as "long", or a list of columns, which is a struct. */
  public static DataType parse(String ddl) {
    DataType type;
    try {
      type = DataType.fromDDL(ddl);
    } catch (Exception e) { // Scala throws its checked ParseException undeclared.
      throw new FrameException(
          Words.value(ddl)
              + " is not a Spark type or schema. A type looks like \"long\" or \"array<int>\","
              + " and a schema like \"id long, name string\".",
          e);
    }
    return declared(type);
  }

  /** Reads a list of columns. */
  public static StructType parseColumns(String ddl) {
    if (parse(ddl) instanceof StructType schema) {
      return distinct(schema);
    }
    throw new FrameException(
        "A schema gives each column a name, as in \"value " + ddl + "\". This is only a type.");
  }

  /** Refuses a type that Spark cannot give to a computed column. */
  public static <T extends DataType> T declared(T type) {
    if (type.existsRecursively(
        part ->
            part instanceof CharType
                || part instanceof VarcharType
                || part instanceof org.apache.spark.sql.types.ObjectType)) {
      throw new FrameException(
          "Spark cannot compute a column of the type "
              + type.catalogString()
              + ". For text, declare string: char and varchar are only for stored tables.");
    }
    return type;
  }

  /** Refuses a schema with two names that a frame could not tell apart. */
  public static StructType distinct(StructType schema) {
    Map<String, String> seen = new HashMap<>();
    for (String name : schema.fieldNames()) {
      String other = seen.put(fold(name), name);
      if (other != null) {
        throw new FrameException(
            String.format(
                "A frame cannot have both a column %s and a column %s, because it ignores case and"
                    + " outer spaces in names. Rename one first, with alias or toDF.",
                Words.value(other), Words.value(name)));
      }
    }
    return schema;
  }

  /**
   * For each field, where its name is among the names, or -1. Case and outer spaces are ignored.
   */
  public static int[] positions(List<String> names, StructType schema) {
    StructField[] fields = schema.fields();
    int[] positions = new int[fields.length];
    for (int i = 0; i < fields.length; i++) {
      String name = fields[i].name();
      positions[i] =
          i < names.size() && names.get(i).equals(name)
              ? i
              : Lists.transform(names, Schemas::fold).indexOf(fold(name));
    }
    return positions;
  }

  public static List<DataType> types(StructType schema) {
    return Arrays.stream(schema.fields()).map(StructField::dataType).toList();
  }

  public static StructField field(String name, DataType type) {
    return new StructField(name, type, true, Metadata.empty());
  }

  /** The type whose Java form is this class, if there is just one. */
  public static Optional<DataType> typeOf(Class<?> javaClass) {
    return SIMPLE_TYPES.stream().filter(type -> JavaValues.classOf(type) == javaClass).findAny();
  }

  /** The narrowest type that holds both, if they are of one kind. */
  public static Optional<DataType> common(DataType a, DataType b) {
    boolean numbers =
        a instanceof org.apache.spark.sql.types.NumericType
            && b instanceof org.apache.spark.sql.types.NumericType;
    if (Times.isTime(a) && Times.isTime(b) && a.getClass() != b.getClass()) {
      return Optional.empty(); // Spark would convert by the session's time zone.
    }
    Option<DataType> common =
        numbers
            ? AnsiTypeCoercion.findWiderTypeForTwo(a, b)
            : AnsiTypeCoercion.findTightestCommonType().apply(a, b);
    return common.isEmpty() ? Optional.empty() : Optional.of(common.get());
  }

  /** The type that holds all of some Java values, if there is one. */
  public static Optional<DataType> infer(Collection<?> values) {
    Optional<DataType> all = Optional.of(DataTypes.NullType);
    for (Object value : values) {
      all = all.flatMap(type -> inferOne(value).flatMap(next -> common(type, next)));
    }
    return all;
  }

  static @Nullable Class<?> boxedClass(DataType type) {
    return BOXED.get(type);
  }

  private static Optional<DataType> inferOne(@Nullable Object value) {
    if (value == null) {
      return Optional.of(DataTypes.NullType);
    } else if (value instanceof BigDecimal decimal) {
      int scale = Math.max(decimal.scale(), 0);
      boolean fits = Math.max(decimal.precision(), scale) <= DecimalType.MAX_PRECISION();
      int digits = Math.max(decimal.precision() - decimal.scale(), 0) + scale;
      return fits && digits <= DecimalType.MAX_PRECISION()
          ? Optional.of(new DecimalType(Math.max(digits, 1), scale))
          : Optional.empty();
    } else if (value instanceof Collection<?> elements) {
      return infer(elements).map(DataTypes::createArrayType);
    } else if (value instanceof Map<?, ?> map) {
      return infer(map.keySet())
          .flatMap(key -> infer(map.values()).map(entry -> DataTypes.createMapType(key, entry)));
    }
    List<String> names = Structs.names(value);
    List<?> fields = Structs.values(value);
    if (names == null || fields == null) {
      return typeOf(value.getClass());
    }
    Optional<StructType> struct = Optional.of(new StructType());
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      Optional<DataType> type = inferOne(fields.get(i));
      struct = struct.flatMap(sofar -> type.map(known -> sofar.add(name, known)));
    }
    return struct.map(DataType.class::cast);
  }

  private static String fold(String name) {
    return name.trim().toLowerCase(Locale.ROOT);
  }
}
