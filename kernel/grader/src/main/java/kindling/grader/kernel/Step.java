package kindling.grader.kernel;

import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * A cell to run.
 *
 * @param name what errors call it
 * @param reserved for a cell of the instructor's, the names that the student's cells must not
 *     supply to it, each after its kind, as in "METHOD assertEquals"; null for any other cell
 */
public record Step(String name, String code, @Nullable SortedSet<String> reserved) {}
