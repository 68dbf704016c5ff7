package kindling.grader;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import kindling.grader.course.Student;
import kindling.grader.files.Cell.Role;
import kindling.grader.files.Text;
import kindling.grader.marking.Mark;
import kindling.grader.marking.Marks;
import kindling.grader.master.Master;
import kindling.grader.master.Master.Part;
import kindling.grader.report.Grade;
import kindling.grader.report.Grade.Question;
import kindling.grader.report.Grade.Standing;
import kindling.grader.results.ManualMarks;
import kindling.grader.results.ManualMarks.Review;
import kindling.grader.results.Register;
import org.jspecify.annotations.Nullable;

/**
 * One student once the automatic part is done.
 *
 * @param standing GRADED, or why there are no marks
 * @param written the answers for a person to mark, by id; none if the work is not at hand
 * @param version a digest of the student's code
 * @param earlier the scores of an earlier run, by id, if they are all that is left of the work
 */
record Graded(
    Student student,
    Standing standing,
    Marks marks,
    Map<String, String> written,
    String version,
    Map<String, Double> earlier,
    List<String> flags) {
  private static final Marks NO_MARKS = new Marks(List.of(), Map.of(), List.of(), List.of());

  static Graded without(Student student, Standing why, List<String> flags) {
    return new Graded(student, why, NO_MARKS, Map.of(), "", Map.of(), flags);
  }

  /** The row of an earlier run that left no work to grade again. */
  static Graded of(Register.Entry entry, Master master) {
    List<Mark> tests = new ArrayList<>();
    for (Part part : master.graded()) {
      Double score = entry.scores().get(part.name());
      if (score != null && part.role() == Role.TEST) {
        tests.add(Mark.of(part.name(), score, part.cell().points()));
      }
    }
    List<String> flags = new ArrayList<>(entry.flags());
    if (!entry.scores().isEmpty()
        && !Text.points(entry.points()).equals(Text.points(master.points()))) {
      flags.add(
          "The tests' scores are from a master with other points. Grade this submission again.");
    }
    Marks marks = new Marks(tests, Map.of(), List.of(), List.of());
    return new Graded(
        entry.student(), entry.standing(), marks, Map.of(), "", entry.scores(), flags);
  }

  /** Adds what a person typed. */
  Grade complete(Master master, ManualMarks manual, List<String> rosterFlags) {
    List<String> all = new ArrayList<>();
    if (student.late()) {
      all.add("LATE, by Canvas's flag. No penalty was applied.");
    }
    all.addAll(rosterFlags);
    all.addAll(flags);
    all.addAll(marks.flags());
    Review review =
        marks.holds().isEmpty()
            ? Review.RELEASED
            : manual.review(
                student.name(),
                String.join("\n", marks.holds()) + "\n(The code's version is " + version + ".)");
    marks
        .holds()
        .forEach(
            reason -> all.add((review == Review.WAITING ? "For review: " : "Reviewed: ") + reason));
    List<Question> questions = new ArrayList<>();
    boolean isHeld = false;
    for (Part part : master.graded()) {
      ManualMarks.Entry entry = manual.of(student.name(), part, answer(part));
      all.addAll(entry.flags());
      Question question = question(part, entry, review);
      questions.add(question);
      isHeld |= review == Review.WAITING && question.test() != null && entry.mark().isEmpty();
    }
    String comment = marks.holds().isEmpty() ? "" : manual.reviewComment(student.name());
    List<String> unmarked =
        questions.stream()
            .filter(question -> question.score().isEmpty())
            .map(Question::id)
            .toList();
    boolean waits = !unmarked.isEmpty();
    if (standing != Standing.GRADED && waits) {
      if (standing == Standing.NEEDS_ATTENTION || unmarked.size() == questions.size()) {
        return new Grade(
            student.name(), standing, List.of(), all.stream().distinct().toList(), comment, false);
      }
      all.add(
          "There is no work to grade, so these need a row in marks.csv too: "
              + String.join(", ", unmarked)
              + ".");
    }
    Standing result =
        isHeld ? Standing.NEEDS_REVIEW : waits ? Standing.NEEDS_MARKING : Standing.GRADED;
    return new Grade(
        student.name(),
        result,
        questions,
        all.stream().distinct().toList(),
        comment,
        !earlier.isEmpty());
  }

  private @Nullable String answer(Part part) {
    return (part.role() == Role.TEST ? marks.answers() : written).get(part.name());
  }

  private Question question(Part part, ManualMarks.Entry entry, Review review) {
    Mark test =
        marks.tests().stream()
            .filter(mark -> mark.name().equals(part.name()))
            .findFirst()
            .orElse(null);
    String answer = Objects.requireNonNullElse(answer(part), entry.answer());
    OptionalDouble score;
    if (entry.mark().isPresent() || entry.waits()) {
      score = entry.mark();
    } else if (test != null) {
      score = OptionalDouble.of(review == Review.REJECTED ? 0 : test.score());
    } else {
      // A written answer with no row was blank, unless its row has been deleted.
      boolean isBlank =
          answer.isBlank()
              && (written.containsKey(part.name())
                  || Objects.equals(earlier.get(part.name()), 0.0));
      score = isBlank ? OptionalDouble.of(0) : OptionalDouble.empty();
    }
    return new Question(part.name(), score, part.cell().points(), test, answer, entry.comment());
  }
}
