package kindling.grader;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalDouble;
import kindling.grader.course.ManualMarks;
import kindling.grader.course.Student;
import kindling.grader.files.Cell.Role;
import kindling.grader.marking.Mark;
import kindling.grader.marking.Marks;
import kindling.grader.marking.Script;
import kindling.grader.marking.Script.Item;
import kindling.grader.master.Master.Part;
import kindling.grader.report.Grade;
import kindling.grader.report.Grade.Question;
import kindling.grader.report.Grade.Standing;
import org.apache.commons.lang3.StringUtils;

/** One student once the automatic part is done. With no marks, {@code standing} says why. */
record Graded(
    Student student, Standing standing, List<Item> items, List<Mark> tests, List<String> flags) {

  static Graded without(Student student, Standing why, String... flags) {
    return new Graded(student, why, List.of(), List.of(), List.of(flags));
  }

  static Graded of(Student student, Script script, Marks marks, List<String> fileFlags) {
    List<String> flags = new ArrayList<>(fileFlags);
    flags.addAll(script.flags());
    flags.addAll(marks.flags());
    // Only answers are shown, and a whole class of them is held at once.
    List<Item> items =
        script.items().stream()
            .filter(item -> item.part() != null)
            .map(
                item ->
                    new Item(
                        item.part(),
                        item.number(),
                        item.isCode(),
                        StringUtils.abbreviate(item.source(), ManualMarks.ANSWER_LIMIT),
                        item.attempted()))
            .toList();
    return new Graded(student, Standing.GRADED, items, marks.tests(), flags);
  }

  /** Adds the marks that a person gave. */
  Grade complete(List<Part> parts, ManualMarks manual, List<String> rosterFlags) {
    List<String> all =
        new ArrayList<>(
            student.late()
                ? List.of("LATE, by Canvas's flag. No penalty was applied.")
                : List.of());
    all.addAll(rosterFlags);
    all.addAll(flags);
    List<Question> questions = new ArrayList<>();
    Iterator<Mark> marks = tests.iterator();
    List<String> answers = new ArrayList<>();
    for (Part part : standing == Standing.GRADED ? parts : List.<Part>of()) {
      List<String> own =
          items.stream()
              .filter(item -> part.equals(item.part()) && item.attempted())
              .map(Item::source)
              .toList();
      double points = part.cell().points();
      if (part.role() == Role.ANSWER) {
        answers.addAll(own);
      } else if (part.role() == Role.TEST) {
        Mark test = marks.next();
        questions.add(
            new Question(
                part.name(),
                OptionalDouble.of(test.score()),
                points,
                test,
                String.join("\n\n", answers),
                ""));
        answers.clear();
      } else if (part.isGraded()) {
        String answer = String.join("\n\n", own);
        ManualMarks.Entry entry = manual.of(student.name(), part, answer);
        questions.add(
            new Question(part.name(), entry.mark(), points, null, answer, entry.comment()));
        if (entry.stale()) {
          all.add(
              part.name()
                  + ": the answer has changed since it was marked. The mark stands until you clear it.");
        }
      }
    }
    boolean waits = questions.stream().anyMatch(question -> question.score().isEmpty());
    return new Grade(student.name(), waits ? Standing.NEEDS_MARKING : standing, questions, all);
  }
}
