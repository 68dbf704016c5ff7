package kindling.frames;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A function of one argument that Spark can send to its executors. */
@FunctionalInterface
public interface Lambda1<A extends @Nullable Object, R extends @Nullable Object>
    extends Serializable {
  /** Computes the result, as in {@code (Long x) -> x * x}. */
  R apply(A argument) throws Exception;
}
