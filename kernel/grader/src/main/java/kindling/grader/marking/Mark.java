package kindling.grader.marking;

import java.util.List;
import java.util.Locale;

/**
 * The result of a test cell, or of a named check inside one.
 *
 * @param detail what went wrong. It can give away hidden tests, so it is not for the student
 * @param feedback what the student may be told
 * @param hidden whether the name is a secret too
 */
public record Mark(
    String name,
    Status status,
    double score,
    double points,
    String detail,
    String feedback,
    boolean hidden,
    List<Mark> checks) {
  /** Why the score is what it is. */
  public enum Status {
    PASSED,
    PARTLY_PASSED,
    FAILED,
    NOT_ATTEMPTED,
    TIMED_OUT,
    OUT_OF_MEMORY,
    CRASHED;

    /** For people: {@code Status.TIMED_OUT.label()} is "timed out". */
    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  /** The name as the student may see it: {@code check.shownName()}. */
  public String shownName() {
    return hidden ? "A hidden check" : name;
  }
}
