package kindling.frames.spark;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.GenericRowWithSchema;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A row whose arrays and maps are Java's. Spark's own getters for them expect Scala's. */
final class JavaRow extends GenericRowWithSchema {
  private static final long serialVersionUID = 1L;

  JavaRow(@Nullable Object[] values, @Nullable StructType schema) {
    super(values, schema);
  }

  @Override
  public <T> List<T> getList(int index) {
    return get(index) instanceof scala.collection.Seq<?> ? super.getList(index) : getAs(index);
  }

  @Override
  public <K, V> Map<K, V> getJavaMap(int index) {
    return get(index) instanceof scala.collection.Map<?, ?>
        ? super.getJavaMap(index)
        : getAs(index);
  }
}
