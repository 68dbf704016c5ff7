package kindling.repl.runtime;

import org.jspecify.annotations.Nullable;

/** Added to notebook classes whose methods run in the scope that the object was made in. */
public interface Scoped {
  /** Sets the scope, once, just after the constructor. */
  void kindlingBind(@Nullable Scope scope);
}
