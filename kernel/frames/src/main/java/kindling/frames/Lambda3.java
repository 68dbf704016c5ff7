package kindling.frames;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A function of three arguments that Spark can send to its executors. */
@FunctionalInterface
public interface Lambda3<
        A extends @Nullable Object,
        B extends @Nullable Object,
        C extends @Nullable Object,
        R extends @Nullable Object>
    extends Serializable {
  /** Computes the result, as in {@code (Long a, Long b, Long c) -> a + b + c}. */
  R apply(A first, B second, C third) throws Exception;
}
