package kindling.frames;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A function of two arguments that Spark can send to its executors. */
@FunctionalInterface
public interface Lambda2<
        A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object>
    extends Serializable {
  /** Computes the result, as in {@code (Long a, Long b) -> a + b}. */
  R apply(A first, B second) throws Exception;
}
