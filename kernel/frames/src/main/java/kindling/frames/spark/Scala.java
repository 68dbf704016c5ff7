package kindling.frames.spark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/** Short names for crossing between Java's and Scala's collections. */
final class Scala {
  private Scala() {}

  static <T> Seq<T> seq(List<? extends T> values) {
    return CollectionConverters.asScala(Collections.<T>unmodifiableList(values)).toList();
  }

  static <T> List<T> list(scala.collection.Seq<T> values) {
    return new ArrayList<>(CollectionConverters.asJava(values));
  }

  static <T> ClassTag<T> tag(Class<T> type) {
    return ClassTag.apply(type);
  }

  /** Compares tree nodes as Scala compares case classes, which Catalyst expects them to be. */
  static boolean sameProduct(scala.Product product, @Nullable Object other) {
    return other != null
        && product.getClass().equals(other.getClass())
        && product.productIterator().sameElements(((scala.Product) other).productIterator());
  }
}
