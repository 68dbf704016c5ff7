package kindling.frames;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A function of no arguments that Spark can send to its executors. */
@FunctionalInterface
public interface Lambda0<R extends @Nullable Object> extends Serializable {
  /** Computes the result, as in {@code () -> 42}. */
  R apply() throws Exception;
}
