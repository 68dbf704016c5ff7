package kindling.repl;

import java.util.List;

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

  /** The complaints, in order; at least one. */
  public List<Problem> problems() {
    return problems;
  }
}
