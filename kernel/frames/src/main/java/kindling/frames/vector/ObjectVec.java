package kindling.frames.vector;

import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import kindling.frames.spark.InternalValues;
import kindling.frames.spark.JavaValues;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Values of every other type, such as decimals, arrays and structs. They stay in Spark's own form,
 * so a column that is only carried along is never converted.
 */
public final class ObjectVec extends Vec {
  private final List<@Nullable Object> values;
  private long bytes;

  ObjectVec(DataType type, int capacity) {
    super(type, 0);
    values = new ArrayList<>(capacity);
  }

  public @Nullable Object get(int row) {
    return values.get(row);
  }

  /** Adds a value that nothing will change afterwards. */
  public void add(Object value) {
    store(value);
    size++;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public IntComparator comparator() {
    Comparator<Object> order = InternalValues.ordering(type());
    return (a, b) -> order.compare(values.get(a), values.get(b));
  }

  @Override
  Groups groups() {
    IntFunction<@Nullable Object> javaValues = JavaValues.of(this);
    var seen = new Object2IntOpenHashMap<Object>();
    seen.defaultReturnValue(Groups.NEW);
    return Groups.number(
        size, nulls, (row, next) -> seen.putIfAbsent(JavaValues.key(javaValues.apply(row)), next));
  }

  @Override
  void addBlank() {
    store(null);
    size++;
  }

  @Override
  void copyValues(Vec source, int from, int count) {
    ((ObjectVec) source).values.subList(from, from + count).forEach(this::store);
  }

  @Override
  Vec gather(int[] rows) {
    ObjectVec taken = new ObjectVec(type(), rows.length);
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
