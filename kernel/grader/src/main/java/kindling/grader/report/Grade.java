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
 * @param comment the instructor's, on the work as a whole
 * @param hasOnlyScores whether the row is an earlier run's, whose reasons are only on its page
 */
public record Grade(
    String student,
    Standing standing,
    List<Question> questions,
    List<String> flags,
    String comment,
    boolean hasOnlyScores) {
  /** How far grading got. */
  public enum Standing {
    GRADED,
    /** The score lacks marks for written answers. */
    NEEDS_MARKING,
    /** The points may be unearned, so there is no score until a person has looked. */
    NEEDS_REVIEW,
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
      if (test != null && score.orElse(-1) == test.score()) {
        return test.status().label();
      }
      boolean blank = test == null && answer.isEmpty() && comment.isEmpty() && score.orElse(0) == 0;
      return score.isEmpty() ? "not marked yet" : blank ? "not attempted" : "marked by hand";
    }
  }

  /**
   * Empty, and not zero, if it is held or nothing could be graded: {@code grade.score().orElse(0)}.
   */
  public OptionalDouble score() {
    return standing == Standing.NEEDS_REVIEW ? OptionalDouble.empty() : scoreIfReleased();
  }

  /** The questions whose scores count. */
  List<Question> counted() {
    return score().isPresent() ? questions : List.of();
  }

  OptionalDouble scoreIfReleased() {
    return questions.isEmpty()
        ? OptionalDouble.empty()
        : OptionalDouble.of(
            questions.stream().mapToDouble(question -> question.score.orElse(0)).sum());
  }
}
