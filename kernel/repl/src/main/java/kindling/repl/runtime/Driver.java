package kindling.repl.runtime;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What only the kernel's JVM can do for linked code. Executor JVMs have none. */
public abstract class Driver {
  // Not volatile, so that the JIT can lift them out of a hot loop. They change between statements,
  // and handing work to a thread publishes them.
  static @Nullable Driver instance;
  static Versions latest = Versions.INITIAL;

  /** Makes this JVM the kernel's. */
  public static void install(Driver driver) {
    instance = driver;
    latest = Versions.INITIAL;
  }

  static Driver get() {
    return Objects.requireNonNull(instance);
  }

  /** Puts redefined code in force. */
  public static void publish(Versions versions) {
    latest = versions;
  }

  /** The loader of notebook classes. */
  protected abstract ClassLoader loader();

  /** Copies a lambda and what it reaches; null if it depends on nothing in the notebook. */
  protected abstract @Nullable Scope freezeLambda(Object lambda);

  /** Copies what the methods of a function object reach. */
  protected abstract @Nullable Scope freezeObject(Object function);

  /** Copies a value, and no variable. */
  protected abstract Scope freezeValue(@Nullable Object value);

  /** Runs the static initialiser of a notebook class. */
  protected abstract void initialise(Class<?> type);
}
