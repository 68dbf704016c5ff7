package kindling.grader.marking;

import java.util.List;
import java.util.Map;

/**
 * All that running one submission showed.
 *
 * @param answers the student's code above each test, by the test's id
 * @param flags what the student's code did that the instructor should know
 * @param holds the reasons why a person must look before the score counts
 */
public record Marks(
    List<Mark> tests, Map<String, String> answers, List<String> flags, List<String> holds) {
  /** The points earned: {@code marks.score()}. */
  public double score() {
    return tests.stream().mapToDouble(Mark::score).sum();
  }

  /** The points on offer: {@code marks.points()}. */
  public double points() {
    return tests.stream().mapToDouble(Mark::points).sum();
  }

  /** Whether every test passed: {@code marks.isFull()}. */
  public boolean isFull() {
    return tests.stream().allMatch(test -> test.status() == Mark.Status.PASSED);
  }
}
