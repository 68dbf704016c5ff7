package kindling.repl;

/**
 * A use of something by a cell's code.
 *
 * @param name a member after its class, as in "java.lang.Math#abs"; a class, as in
 *     "java.util.List#class"; a declaration after {@link #NOTEBOOK} and its cell; or a magic's line
 * @param text the line of code
 * @param given whether the code is an instructor's
 */
public record Reference(String name, String cell, int line, String text, boolean given) {
  /** Starts the name of what a cell declared. */
  public static final String NOTEBOOK = "notebook:";

  /** The name under which a use of this declaration is reported. */
  public static String nameOf(String cell, String declared) {
    return NOTEBOOK + cell + "#" + declared;
  }
}
