package kindling.frames.spark;

import com.google.common.base.Strings;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import kindling.frames.FrameException;
import kindling.frames.vector.Batch;
import kindling.frames.vector.Misfit;
import kindling.frames.vector.Rows;
import kindling.frames.vector.Vec;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.Text;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Reads Arrow data that any program wrote. What Spark has no type for, such as pandas' categories,
 * large strings, unsigned integers and other time units, becomes the Spark type that holds it.
 */
public final class ArrowImport {
  private final DictionaryProvider dictionaries;

  ArrowImport(DictionaryProvider dictionaries) {
    this.dictionaries = dictionaries;
  }

  /** Copies the rows of a root that has no dictionaries. */
  public static Rows read(VectorSchemaRoot root) {
    ArrowImport reader = new ArrowImport(new DictionaryProvider.MapDictionaryProvider());
    StructType schema = reader.schema(root.getSchema().getFields());
    return new Rows(schema, reader.batch(root, schema));
  }

  StructType schema(List<Field> fields) {
    return new StructType(fields.stream().map(this::field).toArray(StructField[]::new));
  }

  Batch batch(VectorSchemaRoot root, StructType schema) {
    List<Vec> columns = new ArrayList<>();
    for (StructField field : schema.fields()) {
      FieldVector source = root.getVector(columns.size());
      DataType type = field.dataType();
      int rows = root.getRowCount();
      // Spark lays out times as nanoseconds, of which its type may hold fewer.
      boolean asItIs =
          ArrowBatches.hasLayoutOf(source.getField(), type)
              && !type.existsRecursively(TimeType.class::isInstance);
      try {
        columns.add(
            asItIs
                ? ArrowBatches.read(source, type, rows)
                : SparkValues.vector(type, rows, row -> value(source, row, type)));
      } catch (Misfit e) {
        throw e.explain("The Arrow column " + field.name() + " holds");
      }
    }
    return new Batch(columns, root.getRowCount());
  }

  private StructField field(Field field) {
    return ArrowBatches.annotation(field)
        .orElseGet(
            () ->
                new StructField(
                    field.getName(), type(field), field.isNullable(), Metadata.empty()));
  }

  private DataType type(Field field) {
    if (field.getDictionary() != null) {
      return type(dictionary(field).getVector().getField());
    }
    ArrowType arrow = field.getType();
    List<Field> children = field.getChildren();
    return switch (arrow.getTypeID()) {
      case Null -> DataTypes.NullType;
      case Bool -> DataTypes.BooleanType;
      case Int -> integer((ArrowType.Int) arrow);
      case FloatingPoint ->
          ((ArrowType.FloatingPoint) arrow).getPrecision() == FloatingPointPrecision.DOUBLE
              ? DataTypes.DoubleType
              : DataTypes.FloatType;
      case Decimal -> decimal(field, (ArrowType.Decimal) arrow);
      case Utf8, LargeUtf8, Utf8View -> DataTypes.StringType;
      case Binary, LargeBinary, BinaryView, FixedSizeBinary -> DataTypes.BinaryType;
      case Date -> DataTypes.DateType;
      case Time -> new TimeType(6);
      case Timestamp ->
          Strings.isNullOrEmpty(((ArrowType.Timestamp) arrow).getTimezone())
              ? DataTypes.TimestampNTZType
              : DataTypes.TimestampType;
      case Duration -> DataTypes.createDayTimeIntervalType();
      case List, LargeList, FixedSizeList ->
          new ArrayType(type(children.get(0)), children.get(0).isNullable());
      case Map -> {
        List<Field> entry = children.get(0).getChildren();
        yield new MapType(type(entry.get(0)), type(entry.get(1)), entry.get(1).isNullable());
      }
      case Struct -> schema(children);
      default -> throw unsupported(field);
    };
  }

  private static DataType integer(ArrowType.Int arrow) {
    return switch (arrow.getBitWidth() * (arrow.getIsSigned() ? 1 : 2)) {
      case 8 -> DataTypes.ByteType;
      case 16 -> DataTypes.ShortType;
      case 32 -> DataTypes.IntegerType;
      case 64 -> DataTypes.LongType;
      default -> new DecimalType(20, 0);
    };
  }

  private static DataType decimal(Field field, ArrowType.Decimal arrow) {
    if (arrow.getPrecision() > DecimalType.MAX_PRECISION() || arrow.getScale() < 0) {
      throw unsupported(field);
    }
    return new DecimalType(arrow.getPrecision(), arrow.getScale());
  }

  private @Nullable Object value(FieldVector source, int row, DataType type) {
    if (source.isNull(row)) {
      return null;
    } else if (source.getField().getDictionary() != null) {
      int index = Math.toIntExact(((BaseIntVector) source).getValueAsLong(row));
      return value(dictionary(source.getField()).getVector(), index, type);
    } else if (type instanceof ArrayType array) {
      FieldVector elements = source.getChildrenFromFields().get(0);
      return parts(source, row).mapToObj(i -> value(elements, i, array.elementType())).toList();
    } else if (type instanceof MapType map) {
      List<FieldVector> entry = source.getChildrenFromFields().get(0).getChildrenFromFields();
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (int i : parts(source, row).toArray()) {
        entries.put(value(entry.get(0), i, map.keyType()), value(entry.get(1), i, map.valueType()));
      }
      return entries;
    } else if (source instanceof StructVector struct) {
      List<DataType> types = Schemas.types((StructType) type);
      List<FieldVector> fields = struct.getChildrenFromFields();
      return JavaValues.row(
          IntStream.range(0, types.size())
              .mapToObj(i -> value(fields.get(i), row, types.get(i)))
              .toArray(),
          null);
    }
    return scalar(source, row, type);
  }

  private static Object scalar(FieldVector source, int row, DataType type) {
    if (source instanceof UInt8Vector unsigned) {
      return unsigned.getObjectNoOverflow(row);
    } else if (source instanceof BaseIntVector integers) {
      return integers.getValueAsLong(row);
    } else if (source instanceof Float2Vector halves) {
      return halves.getValueAsFloat(row);
    } else if (source instanceof DateDayVector days) {
      return LocalDate.ofEpochDay(days.get(row));
    } else if (source instanceof DateMilliVector millis) {
      return millis.getObject(row).toLocalDate();
    } else if (source instanceof TimeStampVector times) {
      var unit = ((ArrowType.Timestamp) source.getField().getType()).getUnit();
      Instant instant = Instant.EPOCH.plus(times.get(row), chronoUnit(unit));
      return type instanceof TimestampType
          ? instant
          : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    } else if (source.getField().getType() instanceof ArrowType.Time time) {
      long ticks =
          time.getBitWidth() == Integer.SIZE
              ? source.getDataBuffer().getInt(4L * row)
              : source.getDataBuffer().getLong(8L * row);
      return LocalTime.MIDNIGHT.plus(ticks, chronoUnit(time.getUnit()));
    }
    Object value = source.getObject(row);
    return value instanceof Text ? value.toString() : value;
  }

  private static IntStream parts(FieldVector source, int row) {
    if (source instanceof LargeListVector large) {
      return IntStream.range(
          Math.toIntExact(large.getElementStartIndex(row)),
          Math.toIntExact(large.getElementEndIndex(row)));
    }
    BaseListVector list = (BaseListVector) source;
    return IntStream.range(list.getElementStartIndex(row), list.getElementEndIndex(row));
  }

  private static ChronoUnit chronoUnit(org.apache.arrow.vector.types.TimeUnit unit) {
    return switch (unit) {
      case SECOND -> ChronoUnit.SECONDS;
      case MILLISECOND -> ChronoUnit.MILLIS;
      case MICROSECOND -> ChronoUnit.MICROS;
      case NANOSECOND -> ChronoUnit.NANOS;
    };
  }

  private Dictionary dictionary(Field field) {
    Dictionary dictionary = dictionaries.lookup(field.getDictionary().getId());
    if (dictionary == null) {
      throw new FrameException(
          "The Arrow column "
              + field.getName()
              + " holds only the codes of a dictionary. Decode it first, with DictionaryEncoder.");
    }
    return dictionary;
  }

  private static FrameException unsupported(Field field) {
    return new FrameException(
        String.format(
            "The Arrow column %s has the type %s, which Spark has no match for. Cast or drop it"
                + " where the data is written.",
            field.getName(), field.getType()));
  }
}
