package kindling.frames.table;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.IntFunction;
import kindling.frames.spark.JavaValues;
import kindling.frames.vector.Vec;
import org.jspecify.annotations.Nullable;

/**
 * The Java values of a column. It reads them from a vector, which it never changes, until the first
 * write. A column that is only carried along is thus never decoded.
 */
final class Cells<T> extends AbstractList<@Nullable T> implements RandomAccess {
  private @Nullable Vec source;
  private List<@Nullable T> values;

  @SuppressWarnings("unchecked") // The caller chooses T to suit the vector's type.
  Cells(Vec source) {
    this.source = source;
    IntFunction<@Nullable Object> reader = JavaValues.of(source);
    values =
        new AbstractList<>() {
          @Override
          public @Nullable T get(int row) {
            return (T) reader.apply(Objects.checkIndex(row, size()));
          }

          @Override
          public int size() {
            return source.size();
          }
        };
  }

  /** Makes no cells, and room for some. */
  Cells(int capacity) {
    values = new ArrayList<>(capacity);
  }

  /** The vector, unless the cells have been written to. */
  @Nullable Vec source() {
    return source;
  }

  @Override
  public @Nullable T get(int row) {
    return values.get(row);
  }

  @Override
  public int size() {
    return values.size();
  }

  @Override
  public @Nullable T set(int row, @Nullable T value) {
    return writable().set(row, value);
  }

  @Override
  public void add(int row, @Nullable T value) {
    writable().add(row, value);
  }

  @Override
  public void clear() {
    source = null;
    values = new ArrayList<>();
  }

  private List<@Nullable T> writable() {
    if (source != null) {
      source = null;
      values = new ArrayList<>(values);
    }
    return values;
  }
}
