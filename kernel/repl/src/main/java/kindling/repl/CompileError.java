package kindling.repl;

import java.util.List;
import java.util.regex.Matcher;

/** A statement does not compile. Nothing of it ran, and what it would have replaced is kept. */
public final class CompileError extends Exception {
  private static final long serialVersionUID = 1;

  private final transient List<Problem> problems;

  /**
   * One of the compiler's complaints. Offsets are into the statement.
   *
   * @param code the compiler's key for this kind of problem
   * @param position where the caret belongs
   */
  public record Problem(Source statement, String code, String message, int position) {}

  CompileError(List<Problem> problems) {
    super(problems.get(0).message, null, false, false);
    this.problems = List.copyOf(problems);
  }

  /** A name that nothing declares. JShell writes {@code missing} as in "variable x". */
  static Problem unresolved(Source statement, String missing) {
    String code = JavaText.mask(statement.text());
    String name = missing.replaceAll("^\\w+ |\\(.*", "");
    Matcher bare = JavaText.word(name).matcher(code);
    int position = bare.find() ? bare.start() : Math.max(0, code.indexOf("." + name));
    String message = "cannot find symbol\n  symbol:   " + missing;
    return new Problem(statement, "compiler.err.cant.resolve", message, position);
  }

  /** The complaints, in order; at least one. */
  public List<Problem> problems() {
    return problems;
  }
}
