package kindling.frames;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A function of four arguments that Spark can send to its executors. */
@FunctionalInterface
public interface Lambda4<
        A extends @Nullable Object,
        B extends @Nullable Object,
        C extends @Nullable Object,
        D extends @Nullable Object,
        R extends @Nullable Object>
    extends Serializable {
  /** Computes the result, as in {@code (Long a, Long b, Long c, Long d) -> a + b + c + d}. */
  R apply(A first, B second, C third, D fourth) throws Exception;
}
