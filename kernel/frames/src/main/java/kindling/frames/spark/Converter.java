package kindling.frames.spark;

import org.jspecify.annotations.Nullable;

/** Converts one value between its Java form and Spark's internal one. */
@FunctionalInterface
public interface Converter {
  Object convert(Object value);

  default @Nullable Object convertOrNull(@Nullable Object value) {
    return value == null ? null : convert(value);
  }
}
