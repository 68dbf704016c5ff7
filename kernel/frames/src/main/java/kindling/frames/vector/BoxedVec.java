package kindling.frames.vector;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import kindling.frames.spark.InternalValues;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Values that are kept as one object each, such as maps and structs. */
public final class BoxedVec extends ObjectVec {
  private final List<@Nullable Object> values;
  private long bytes;

  BoxedVec(DataType type, int capacity) {
    super(type);
    values = new ArrayList<>(capacity);
  }

  @Override
  public Object get(int row) {
    return Objects.requireNonNull(values.get(row));
  }

  @Override
  public void add(Object value) {
    keep(InternalValues.copy(value));
  }

  /** Adds a value that nothing will change afterwards. */
  public void keep(Object value) {
    store(value);
    size++;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  void addBlank() {
    store(null);
    size++;
  }

  @Override
  void copyValues(Vec source, int from, int count) {
    for (int row = from; row < from + count; row++) {
      store(((BoxedVec) source).values.get(row));
    }
  }

  @Override
  Vec gather(int[] rows) {
    BoxedVec taken = new BoxedVec(type(), rows.length);
    for (int row : rows) {
      taken.store(row < 0 ? null : values.get(row));
    }
    taken.size = rows.length;
    return taken;
  }

  private void store(@Nullable Object value) {
    values.add(value);
    bytes += InternalValues.heapBytes(value);
  }
}
