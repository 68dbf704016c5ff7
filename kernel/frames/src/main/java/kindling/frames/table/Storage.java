package kindling.frames.table;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import tech.tablesaw.api.DateColumn;
import tech.tablesaw.api.DateTimeColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.InstantColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.NumberColumn;
import tech.tablesaw.columns.numbers.NumberColumnFormatter;

/**
 * Reaches the arrays inside Tablesaw's columns. Its public factories and getters all copy, which
 * would double the time and the memory that a frame takes to build.
 */
final class Storage<C, L> {
  static final Storage<DoubleColumn, DoubleArrayList> DOUBLES =
      new Storage<>(DoubleColumn.class, DoubleArrayList.class);
  static final Storage<LongColumn, LongArrayList> LONGS =
      new Storage<>(LongColumn.class, LongArrayList.class);
  static final Storage<IntColumn, IntArrayList> INTS =
      new Storage<>(IntColumn.class, IntArrayList.class);
  static final Storage<DateColumn, IntArrayList> DATES =
      new Storage<>(DateColumn.class, IntArrayList.class);
  static final Storage<InstantColumn, LongArrayList> INSTANTS =
      new Storage<>(InstantColumn.class, LongArrayList.class);
  static final Storage<DateTimeColumn, LongArrayList> DATE_TIMES =
      new Storage<>(DateTimeColumn.class, LongArrayList.class);

  private static final Field FORMAT = field(NumberColumn.class, "printFormatter");

  private final Class<L> listClass;
  private final Constructor<C> constructor;
  private final Field data;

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
}
