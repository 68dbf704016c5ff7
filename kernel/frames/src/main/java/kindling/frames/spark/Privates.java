package kindling.frames.spark;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** Reads the few facts that Spark keeps in private fields and offers no other way to learn. */
final class Privates {
  private Privates() {}

  static @Nullable Object read(Object owner, Class<?> declaring, String name) {
    try {
      Field field = declaring.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "This version of Spark is not the one frames was built for", e);
    }
  }
}
