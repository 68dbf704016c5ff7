package kindling.frames.vector;

import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.Comparator;
import java.util.function.IntFunction;
import kindling.frames.spark.InternalValues;
import kindling.frames.spark.JavaValues;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Values that are neither numbers nor text. They come and go in Spark's own form, so a column that
 * is only carried along is never converted.
 */
public abstract sealed class ObjectVec extends Vec permits BoxedVec, DecimalVec, ArrayVec {
  ObjectVec(DataType type) {
    super(type, 0);
  }

  /** The value of a row that is not null. */
  public abstract Object get(int row);

  /** Adds a value, copying whatever in it Spark may overwrite. */
  public abstract void add(Object value);

  @Override
  public IntComparator comparator() {
    Comparator<Object> order = InternalValues.ordering(type());
    return (a, b) -> order.compare(get(a), get(b));
  }

  @Override
  Groups groups() {
    IntFunction<@Nullable Object> javaValues = JavaValues.of(this);
    var seen = new Object2IntOpenHashMap<Object>();
    seen.defaultReturnValue(Groups.NEW);
    return Groups.number(
        size, nulls, (row, next) -> seen.putIfAbsent(JavaValues.key(javaValues.apply(row)), next));
  }
}
