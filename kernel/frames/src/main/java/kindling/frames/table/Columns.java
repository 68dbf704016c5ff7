package kindling.frames.table;

import com.google.common.base.Strings;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import kindling.frames.FrameException;
import kindling.frames.ObjectColumn;
import kindling.frames.spark.JavaValues;
import kindling.frames.spark.Schemas;
import kindling.frames.spark.SparkValues;
import kindling.frames.vector.Misfit;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.ColumnType;
import tech.tablesaw.api.NumberColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.columns.Column;

/** Exact operations on one Tablesaw column of any class. */
public final class Columns {
  private Columns() {}

  /**
   * The type that a column came with from Spark, or else the one that suits its class or values.
   */
  public static DataType type(Column<?> column) {
    return knownType(column)
        .orElseThrow(
            () ->
                new FrameException(
                    "No one Spark type holds all the values of the column "
                        + column.name()
                        + ". Convert them, or state a schema, as in toSpark(table, schema)."));
  }

  /** The column's {@link #type}, if it has one. */
  public static Optional<DataType> knownType(Column<?> column) {
    StructField origin = Origin.of(column);
    if (origin != null) {
      return Optional.of(origin.dataType());
    }
    return column instanceof ObjectColumn<?>
        ? Schemas.infer(column.asList())
        : Optional.of(storedType(column));
  }

  /** Whether the column carries a Spark type of its own. */
  public static boolean isFromSpark(Column<?> column) {
    return Origin.of(column) != null;
  }

  /** The column's type as Spark writes it, or "object" for values that no Spark type holds. */
  public static String typeName(Column<?> column) {
    return knownType(column).map(DataType::catalogString).orElse("object");
  }

  /**
   * The Tablesaw type that the column's Spark type calls for, even if an object column stands in.
   */
  public static ColumnType tablesawType(Column<?> column) {
    StructField origin = Origin.of(column);
    return origin == null
        ? column.type()
        : ColumnMaker.make(origin, Vec.empty(origin.dataType(), 0)).type();
  }

  /** Refuses a column of a frame whose values Tablesaw's class for it would misread. */
  public static void requireReadable(Column<?> column) {
    ColumnMaker.requireReadable(
        column, () -> "Read it exactly with objectColumn(\"" + column.name() + "\")");
  }

  /** The Spark field for a column as it is now. */
  public static StructField field(Column<?> column) {
    StructField origin = Origin.of(column);
    if (origin == null) {
      return Schemas.field(column.name(), type(column));
    }
    boolean nullable =
        origin.nullable() || (column.countMissing() > 0 && ColumnReader.read(column).hasNulls());
    return new StructField(name(column), origin.dataType(), nullable, origin.metadata());
  }

  /** The column's name, with any outer spaces that Tablesaw trimmed from Spark's. */
  public static String name(Column<?> column) {
    StructField origin = Origin.of(column);
    return origin != null && origin.name().trim().equals(column.name())
        ? origin.name()
        : column.name();
  }

  /** One exact value, or null. */
  public static @Nullable Object value(Column<?> column, int row) {
    if (column instanceof StringColumn strings && !Strings.isNullOrEmpty(strings.get(row))) {
      return strings.get(row);
    }
    Vec stored = ColumnReader.stored(column, new int[] {Objects.checkIndex(row, column.size())});
    Object value = stored == null ? column.get(row) : JavaValues.of(stored).apply(0);
    // A tinyint is stored as a short.
    if (value instanceof Short small
        && type(column) instanceof ByteType
        && small == small.byteValue()) {
      return small.byteValue();
    }
    return value;
  }

  /** A column of Java values, which must fit the field's type. */
  public static Column<?> of(StructField field, List<?> values) {
    try {
      return ColumnMaker.make(
          field, SparkValues.vector(field.dataType(), values.size(), values::get));
    } catch (Misfit e) {
      throw e.explain("The column " + field.name() + " was given");
    }
  }

  /** A column of Java values, in the type that suits them. */
  public static Column<?> of(String name, List<?> values) {
    return Schemas.infer(values)
        .<Column<?>>map(type -> of(Schemas.field(name, type), values))
        .orElseGet(() -> ObjectColumn.create(name, values));
  }

  public static Column<?> copy(Column<?> column) {
    return take(column, null, name(column));
  }

  /** Copies the given rows in the given order. A row of -1 gives a missing value. */
  public static Column<?> take(Column<?> column, int[] rows) {
    return take(column, rows, name(column));
  }

  /** Copies some rows, or all of them, under a new name. */
  public static Column<?> take(Column<?> column, int @Nullable [] rows, String name) {
    StructField origin = Origin.of(column);
    Vec stored = ColumnReader.stored(column, rows);
    if (stored == null) {
      List<?> values =
          rows == null
              ? column.asList()
              : Arrays.stream(rows).mapToObj(row -> row < 0 ? null : column.get(row)).toList();
      Column<?> copy = ObjectColumn.create(name, values);
      return origin == null ? copy : Origin.attach(renamed(origin, name), copy);
    }
    StructField field = origin == null ? Schemas.field(name, stored.type()) : renamed(origin, name);
    Column<?> copy = ColumnMaker.make(field, stored);
    if (column instanceof NumberColumn<?, ?> from && copy instanceof NumberColumn<?, ?> to) {
      Storage.copyFormat(from, to);
    } else if (column instanceof StringColumn from && copy instanceof StringColumn to) {
      to.setPrintFormatter(from.getPrintFormatter());
    }
    return copy;
  }

  /** Copies a column with a value in place of each missing one. */
  public static Column<?> filled(Column<?> column, Object value) {
    int size = column.size();
    Column<?> filler = ObjectColumn.create(column.name(), List.of(value));
    int[] rows = IntStream.range(0, size).map(row -> column.isMissing(row) ? size : row).toArray();
    return take(appending(copy(column), filler).get(), rows);
  }

  /**
   * Gets ready to append one column to another, and throws if its values do not fit. The result
   * appends them, and returns the target or, where that cannot hold them exactly, a replacement.
   */
  public static Supplier<Column<?>> appending(Column<?> target, Column<?> more) {
    if (target instanceof ObjectColumn<?> && Origin.of(target) == null) {
      List<?> values = IntStream.range(0, more.size()).mapToObj(row -> value(more, row)).toList();
      return () -> {
        values.forEach(target::appendObj);
        return target;
      };
    }
    StructField field = field(target);
    Vec added;
    try {
      added = ColumnReader.read(more, field.dataType());
    } catch (Misfit e) {
      throw e.explain("The column " + field.name() + " was given");
    }
    Column<?> like = ColumnMaker.make(field, added.copy());
    if (Origin.of(target) != null && like.type().equals(target.type())) {
      return () -> appendLike(target, like);
    }
    Vec all = Vec.concat(field.dataType(), List.of(ColumnReader.read(target), added));
    return () -> ColumnMaker.make(field, all);
  }

  /** The Spark type of one of Tablesaw's own classes. */
  static DataType storedType(Column<?> column) {
    for (Class<?> known = column.getClass(); known != null; known = known.getSuperclass()) {
      DataType type = ColumnMaker.TYPES.get(known);
      if (type != null) {
        return type;
      }
    }
    throw new FrameException(
        String.format(
            "The column %s is a %s, which no Spark type matches. Copy its values into an"
                + " ObjectColumn.",
            column.name(), column.getClass().getName()));
  }

  @SuppressWarnings("unchecked") // Both columns have the same Tablesaw type.
  private static <T> Column<T> appendLike(Column<T> target, Column<?> like) {
    if (target instanceof StringColumn strings
        && strings.getDictionary() instanceof TextDictionary exact) {
      for (int row = 0; row < like.size(); row++) {
        exact.cells.add(value(like, row));
      }
      return target;
    }
    return target.append((Column<T>) like);
  }

  private static StructField renamed(StructField field, String name) {
    return new StructField(name, field.dataType(), field.nullable(), field.metadata());
  }
}
