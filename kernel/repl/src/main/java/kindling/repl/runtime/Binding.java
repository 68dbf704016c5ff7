package kindling.repl.runtime;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A lambda with the scope that it runs in. Linked code wraps this in a lambda of the same type. */
public final class Binding implements Serializable {
  private static final long serialVersionUID = 1;

  private final Scope scope;
  private final @Nullable Object lambda;

  private Binding(Scope scope, @Nullable Object lambda) {
    this.scope = scope;
    this.lambda = lambda;
  }

  /**
   * Binds a new lambda; null if it needs no scope. One that is made inside a function shares that
   * function's scope, as it may run later (a lazy iterator) or elsewhere (a parallel stream).
   */
  public static @Nullable Binding ofLambda(Object lambda, boolean forSpark) {
    Scope current = Context.scope();
    if (current != null) {
      return new Binding(current, lambda);
    }
    Scope frozen = forSpark && Context.isNotebook() ? Driver.get().freezeLambda(lambda) : null;
    return frozen == null ? null : new Binding(frozen, null);
  }

  /** Binds a new object by the same rules as a lambda. */
  public static void ofObject(Scoped object, boolean forSpark) {
    Scope current = Context.scope();
    if (current != null) {
      object.kindlingBind(current);
    } else if (forSpark && Context.isNotebook()) {
      object.kindlingBind(Driver.get().freezeObject(object));
    }
  }

  /** The scope to enter. */
  public Scope scope() {
    return scope;
  }

  /** The lambda to call there. */
  public @Nullable Object lambda() {
    return lambda != null ? lambda : scope.root();
  }
}
