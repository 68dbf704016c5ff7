package kindling.repl.runtime;

import java.io.Serializable;
import java.util.Objects;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;
import scala.reflect.ClassTag;

/**
 * Copies objects as a cell gives them to Spark. Spark would read them only at each action, and in
 * local mode it would let functions change the notebook's own.
 */
public final class HandOver {
  private HandOver() {}

  /** A frozen copy of an object of a notebook's function class; any other argument as it is. */
  public static @Nullable Object function(@Nullable Object argument) {
    return argument instanceof Scoped.ForSpark && Context.isNotebook()
        ? new Frozen(Driver.get().freezeValue(argument)).readResolve()
        : argument;
  }

  /** What a function object writes in its own place. */
  public static Object serialForm(Object function, @Nullable Scope frozen) {
    return frozen == null ? function : new Frozen(frozen);
  }

  private record Frozen(Scope bytes) implements Serializable {
    private Object readResolve() {
      Scoped.ForSpark copy = (Scoped.ForSpark) Objects.requireNonNull(bytes.root());
      copy.kindlingThawedFrom(bytes);
      return copy;
    }
  }

  /** Stands in for {@code sc.broadcast}, which on its own refuses tables. */
  public static <T> Broadcast<T> broadcast(JavaSparkContext context, T value) {
    return new FrozenBroadcast<>(context.broadcast(Driver.get().freezeValue(value)));
  }

  /** Each JVM gets the bytes once, and thaws them once. */
  private static final class FrozenBroadcast<T> extends Broadcast<T> {
    private static final long serialVersionUID = 1;

    private final Broadcast<Scope> bytes;

    FrozenBroadcast(Broadcast<Scope> bytes) {
      super(bytes.id(), ClassTag.apply(Object.class));
      this.bytes = bytes;
    }

    @Override
    @SuppressWarnings("unchecked") // It was a T when it was frozen.
    public @Nullable T getValue() {
      return (T) bytes.value().root();
    }

    @Override
    public void doUnpersist(boolean blocking) {
      bytes.unpersist(blocking);
    }

    @Override
    public void doDestroy(boolean blocking) {
      bytes.destroy();
    }
  }
}
