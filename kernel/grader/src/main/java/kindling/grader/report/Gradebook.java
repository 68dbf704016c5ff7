package kindling.grader.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import kindling.grader.files.Sheet;
import kindling.grader.files.Text;
import kindling.grader.master.Master;

/** Writes a class's results to a folder. */
public record Gradebook(Master master, List<Grade> grades) {
  private static final List<String> FIXED = List.of("student", "status", "score", "max_score");

  /** A score that differs from the one in the last grades.csv. An absent score is empty. */
  public record Change(String student, String before, String after) {}

  /** Writes every file, and returns what a regrade changed: {@code gradebook.write(out)}. */
  public List<Change> write(Path folder) throws IOException {
    Path file = folder.resolve("grades.csv");
    List<Change> changes = changes(scoresIn(file));
    new Pages(master, grades, changes).write(folder);

    Sheet flags = Sheet.create(folder.resolve("flags.csv"), List.of("student", "flag"));
    grades.forEach(
        grade -> grade.flags().forEach(flag -> flags.add(List.of(grade.student(), flag))));
    flags.write(flags.file());

    Sheet changed =
        Sheet.create(folder.resolve("changes.csv"), List.of("student", "before", "after"));
    changes.forEach(change -> changed.add(List.of(change.student, change.before, change.after)));
    changed.write(changed.file());

    // Last, so that a kill before this leaves the old scores to compare with.
    List<String> header = new ArrayList<>(FIXED);
    master.graded().forEach(part -> header.add(part.name()));
    Sheet sheet = Sheet.create(file, header);
    grades.forEach(grade -> sheet.add(row(grade)));
    sheet.write(file);
    return changes;
  }

  private List<String> row(Grade grade) {
    List<String> row =
        new ArrayList<>(
            List.of(
                grade.student(),
                grade.standing().label(),
                text(grade.score()),
                Text.points(master.points())));
    grade.questions().forEach(question -> row.add(text(question.score())));
    row.addAll(Collections.nCopies(master.graded().size() - grade.questions().size(), ""));
    return row;
  }

  static String text(OptionalDouble score) {
    return score.isPresent() ? Text.points(score.getAsDouble()) : "";
  }

  /** Each student's score in a grades.csv, if there is one: {@code Gradebook.scoresIn(file)}. */
  public static Map<String, String> scoresIn(Path file) throws IOException {
    Map<String, String> scores = new LinkedHashMap<>();
    if (Files.exists(file)) {
      Sheet sheet =
          Sheet.read(
              file,
              names -> names.containsAll(FIXED),
              "the columns of an earlier grading. Move it, or choose another --out");
      sheet
          .rows()
          .forEach(
              row ->
                  scores.put(
                      Sheet.original(row.get(sheet.column("student"))),
                      text(Sheet.number(row.get(sheet.column("score"))))));
    }
    return scores;
  }

  private List<Change> changes(Map<String, String> before) {
    List<Change> changes = new ArrayList<>();
    Map<String, String> left = new LinkedHashMap<>(before);
    for (Grade grade : before.isEmpty() ? List.<Grade>of() : grades) {
      changes.add(
          new Change(
              grade.student(),
              left.getOrDefault(grade.student().strip(), ""),
              text(grade.score())));
      left.remove(grade.student().strip());
    }
    left.forEach((student, score) -> changes.add(new Change(student, score, "")));
    changes.removeIf(change -> change.before.equals(change.after));
    return changes;
  }
}
