package kindling.grader.report;

import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import kindling.grader.marking.Mark;
import org.jspecify.annotations.Nullable;

/**
 * One student's row.
 *
 * @param questions one for each graded cell; none if nothing could be graded
 * @param flags for the instructor
 */
public record Grade(
    String student, Standing standing, List<Question> questions, List<String> flags) {
  /** How far grading got. */
  public enum Standing {
    GRADED,
    /** The score lacks marks for written answers. */
    NEEDS_MARKING,
    MISSING,
    /** No file is a notebook of this exercise. */
    UNREADABLE,
    /** The grader could not finish, which says nothing about the work. */
    NEEDS_ATTENTION;

    /** As grades.csv has it: {@code Standing.NEEDS_MARKING.label()} is "needs marking". */
    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  /**
   * One graded cell.
   *
   * @param score empty until a person has marked it
   * @param test null if a person marks it
   * @param answer what the student wrote for it
   */
  public record Question(
      String id,
      OptionalDouble score,
      double points,
      @Nullable Mark test,
      String answer,
      String comment) {
    String status() {
      if (test != null) {
        return test.status().label();
      }
      boolean blank = answer.isEmpty() && comment.isEmpty() && score.orElse(0) == 0;
      return score.isEmpty() ? "not marked yet" : blank ? "not attempted" : "marked by hand";
    }
  }

  /** Empty, and not zero, if nothing could be graded: {@code grade.score().orElse(0)}. */
  public OptionalDouble score() {
    return questions.isEmpty()
        ? OptionalDouble.empty()
        : OptionalDouble.of(
            questions.stream().mapToDouble(question -> question.score.orElse(0)).sum());
  }
}
