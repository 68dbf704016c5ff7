package kindling.frames.table;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import tech.tablesaw.api.ColumnType;
import tech.tablesaw.api.DateColumn;
import tech.tablesaw.api.DateTimeColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.InstantColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.NumberColumn;
import tech.tablesaw.columns.AbstractColumnParser;
import tech.tablesaw.columns.numbers.NumberColumnFormatter;

/**
 * Reaches the arrays inside Tablesaw's columns. Its public factories and getters all copy, which
 * would double the time and the memory that a frame takes to build.
 */
sealed class Storage<C, L> {
  private static final Field FORMAT = field(NumberColumn.class, "printFormatter");

  static final Storage<DoubleColumn, DoubleArrayList> DOUBLES =
      new Numbers<>(DoubleColumn.class, DoubleArrayList.class, DoubleColumn.create("like"));
  static final Storage<LongColumn, LongArrayList> LONGS =
      new Numbers<>(LongColumn.class, LongArrayList.class, LongColumn.create("like"));
  static final Storage<IntColumn, IntArrayList> INTS =
      new Numbers<>(IntColumn.class, IntArrayList.class, IntColumn.create("like"));
  static final Storage<DateColumn, IntArrayList> DATES =
      new Storage<>(DateColumn.class, IntArrayList.class);
  static final Storage<InstantColumn, LongArrayList> INSTANTS =
      new Storage<>(InstantColumn.class, LongArrayList.class);
  static final Storage<DateTimeColumn, LongArrayList> DATE_TIMES =
      new Storage<>(DateTimeColumn.class, LongArrayList.class);

  private final Class<L> listClass;
  private final Constructor<C> constructor;
  final Field data;

  private Storage(Class<C> columnClass, Class<L> listClass) {
    this.listClass = listClass;
    try {
      constructor = columnClass.getDeclaredConstructor(String.class, listClass);
      constructor.setAccessible(true);
    } catch (ReflectiveOperationException e) {
      throw wrongVersion(e);
    }
    data = field(columnClass, "data");
  }

  /** Makes one column print as another does. */
  static void copyFormat(NumberColumn<?, ?> from, NumberColumn<?, ?> to) {
    to.setPrintFormatter((NumberColumnFormatter) read(FORMAT, from));
  }

  /** Makes a column that keeps the list as its own. */
  C wrap(String name, L values) {
    try {
      return constructor.newInstance(name, values);
    } catch (ReflectiveOperationException e) {
      throw wrongVersion(e);
    }
  }

  /** The column's own list. */
  L of(C column) {
    return listClass.cast(read(data, column));
  }

  private static Field field(Class<?> owner, String name) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (ReflectiveOperationException e) {
      throw wrongVersion(e);
    }
  }

  private static Object read(Field field, Object column) {
    try {
      return field.get(column);
    } catch (ReflectiveOperationException e) {
      throw wrongVersion(e);
    }
  }

  private static IllegalStateException wrongVersion(Exception cause) {
    return new IllegalStateException(
        "This version of Tablesaw is not the one frames was built for", cause);
  }

  /**
   * A number column's constructor builds a {@code DecimalFormat}, which is most of the cost of a
   * small group. These columns skip it, as deserialised ones would, and share one format.
   */
  private static final class Numbers<C extends NumberColumn<?, ?>, L> extends Storage<C, L> {
    private final C like;
    private final Constructor<?> bare;
    private final NumberColumnFormatter format;

    Numbers(Class<C> columnClass, Class<L> listClass, C like) {
      super(columnClass, listClass);
      this.like = like;
      format = new SharedFormat((NumberColumnFormatter) read(FORMAT, like));
      try {
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        bare =
            (Constructor<?>)
                factory
                    .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                    .invoke(
                        factory.getMethod("getReflectionFactory").invoke(null),
                        columnClass,
                        NumberColumn.class.getDeclaredConstructor(
                            ColumnType.class, String.class, AbstractColumnParser.class));
      } catch (ReflectiveOperationException e) {
        throw wrongVersion(e);
      }
    }

    @Override
    @SuppressWarnings("unchecked") // The constructor was made for this class.
    C wrap(String name, L values) {
      try {
        C column = (C) bare.newInstance(like.type(), name, like.parser());
        data.set(column, values);
        column.setPrintFormatter(format);
        return column;
      } catch (ReflectiveOperationException e) {
        throw wrongVersion(e);
      }
    }
  }

  /** A {@code DecimalFormat} garbles numbers that two threads give it at once. */
  private static final class SharedFormat extends NumberColumnFormatter {
    SharedFormat(NumberColumnFormatter own) {
      super(own.getFormat());
    }

    @Override
    public synchronized String format(int value) {
      return super.format(value);
    }

    @Override
    public synchronized String format(long value) {
      return super.format(value);
    }

    @Override
    public synchronized String format(double value) {
      return super.format(value);
    }
  }
}
