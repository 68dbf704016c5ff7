package kindling.repl.runtime;

import org.jspecify.annotations.Nullable;

/** Added to notebook classes whose methods run in the scope that the object was made in. */
public interface Scoped {
  /** Sets the scope, once, just after the constructor. */
  void kindlingBind(@Nullable Scope scope);

  /** Added as well to classes that implement one of Spark's function types. */
  interface ForSpark extends Scoped {
    /** Marks a copy, which from then on serialises as the bytes that it was thawed from. */
    void kindlingThawedFrom(Scope frozen);
  }
}
