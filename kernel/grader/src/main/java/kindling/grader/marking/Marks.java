package kindling.grader.marking;

import java.util.List;

/**
 * All that running one submission showed.
 *
 * @param flags what the student's code did that the instructor should know
 */
public record Marks(List<Mark> tests, List<String> flags) {
  /** The points earned: {@code marks.score()}. */
  public double score() {
    return tests.stream().mapToDouble(Mark::score).sum();
  }

  /** The points on offer: {@code marks.points()}. */
  public double points() {
    return tests.stream().mapToDouble(Mark::points).sum();
  }
}
