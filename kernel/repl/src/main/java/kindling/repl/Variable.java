package kindling.repl;

import java.lang.reflect.Field;
import kindling.repl.travel.Freezer;
import org.jspecify.annotations.Nullable;

/**
 * A notebook variable.
 *
 * @param type as the user would write it
 * @param field where its value is kept
 */
public record Variable(String name, String type, Field field) {
  /** The value now. */
  public @Nullable Object value() {
    return Freezer.valueOf(field);
  }

  /** Assigns to the variable. */
  public void set(@Nullable Object value) {
    try {
      field.set(null, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError(name, e);
    }
  }
}
