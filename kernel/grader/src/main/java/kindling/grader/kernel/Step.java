package kindling.grader.kernel;

import kindling.repl.Givens.Asked;
import org.jspecify.annotations.Nullable;

/**
 * A cell to run.
 *
 * @param name what errors call it
 * @param given whether it is the instructor's. Only such a cell's checks count
 * @param asked what the instructor's cells may see of the student's; null for everything
 * @param pastErrors whether statements run below one that does not compile
 */
public record Step(
    String name, String code, boolean given, @Nullable Asked asked, boolean pastErrors) {
  /** A cell that runs as in any notebook: {@code Step.plain("In[1]", "1 + 1")}. */
  public static Step plain(String name, String code) {
    return new Step(name, code, true, null, false);
  }
}
