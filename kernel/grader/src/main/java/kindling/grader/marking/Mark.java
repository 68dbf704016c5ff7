package kindling.grader.marking;

import java.util.List;
import java.util.Locale;

/**
 * The result of a test cell, or of a named check inside one.
 *
 * @param detail what went wrong. It can give away hidden tests, so it is not for the student
 * @param feedback what the student may be told
 * @param hidden for a check, whether its name is a secret; for a test, whether it has hidden lines
 * @param failsVisibly whether it failed on a line that the student has
 */
public record Mark(
    String name,
    Status status,
    double score,
    double points,
    String detail,
    String feedback,
    boolean hidden,
    boolean failsVisibly,
    List<Mark> checks) {
  /** Why the score is what it is. */
  public enum Status {
    PASSED,
    PARTLY_PASSED,
    FAILED,
    NOT_ATTEMPTED,
    NOT_RUN,
    TIMED_OUT,
    OUT_OF_MEMORY,
    CRASHED;

    /** For people: {@code Status.TIMED_OUT.label()} is "timed out". */
    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  /** A test of which only the score is known: {@code Mark.of("square_test", 1, 2)}. */
  public static Mark of(String name, double score, double points) {
    Status status =
        score >= points ? Status.PASSED : score > 0 ? Status.PARTLY_PASSED : Status.FAILED;
    return new Mark(name, status, score, points, "", "", false, false, List.of());
  }

  Mark withFeedback(String text, List<Mark> newChecks) {
    return new Mark(name, status, score, points, detail, text, hidden, failsVisibly, newChecks);
  }

  /** A check's name as the student may see it: {@code check.shownName()}. */
  public String shownName() {
    return hidden ? "A hidden check" : name;
  }
}
