package kindling.repl.runtime;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names of linked classes. A unit is one of JShell's wrapper classes with the classes inside
 * it. Class names may be written with dots or slashes.
 */
public final class Names {
  /** The name of a class's static initialiser in its body. */
  public static final String STATIC_INITIALISER = "static$";

  /** Put before a lambda's method name, names the method that creates the lambda. */
  public static final String FACTORY = "make$";

  private static final Pattern UNIT = Pattern.compile("REPL[./]\\$JShell\\$[0-9A-Z_]+");
  private static final Pattern GENERATED =
      Pattern.compile("(REPL[./])?\\$JShell\\$[0-9A-Z_]+(\\$\\$v?\\d+)*[.$]?|\\$\\$v?\\d+");

  private Names() {}

  /** Whether a cell defined the class. */
  public static boolean isNotebook(String className) {
    return className.startsWith("$JShell$", 5) && className.startsWith("REPL");
  }

  /** The unit of a notebook class, with slashes. */
  public static String unit(String className) {
    Matcher unit = UNIT.matcher(className);
    if (!unit.lookingAt()) {
      throw new IllegalArgumentException(className + " is not a notebook class");
    }
    return unit.group().replace('.', '/');
  }

  /** The class that holds one version of a class's code. */
  public static String body(String className, int version) {
    return className + "$$v" + version;
  }

  /** The text with generated names put back as the user wrote them. */
  public static String asWritten(String text) {
    return text.contains("$JShell$") ? GENERATED.matcher(text).replaceAll("") : text;
  }
}
