package kindling.grader.report;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import kindling.grader.files.Sheet;
import kindling.grader.files.Sheet.Row;
import kindling.grader.files.Text;
import kindling.grader.master.Master;
import kindling.grader.report.Grade.Standing;

/** Writes a class's results to a folder. */
public record Gradebook(Master master, List<Grade> grades) {
  private static final List<String> FIXED = List.of("student", "status", "score", "max_score");

  /** A score that differs from the one in the last grades.csv. An absent score is empty. */
  public record Change(String student, String before, String after) {}

  /**
   * A row of an earlier run's grades.csv, with its flags.
   *
   * @param score empty if it has none
   * @param scores by question
   */
  public record Line(
      String student,
      Standing standing,
      String score,
      double points,
      Map<String, Double> scores,
      List<String> flags) {}

  /** Writes every file, and returns what a regrade changed: {@code gradebook.write(out)}. */
  public List<Change> write(Path folder) throws IOException {
    Path file = folder.resolve("grades.csv");
    List<Line> earlier = linesIn(folder);
    List<Change> changes = changes(earlier);
    Map<String, String> pages =
        new FeedbackPages(master, grades, earlier).write(folder.resolve("feedback"));
    new ClassPage(master, grades, changes, pages).write(folder.resolve("class.html"));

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
    grade.counted().forEach(question -> row.add(text(question.score())));
    row.addAll(Collections.nCopies(master.graded().size() - grade.counted().size(), ""));
    return row;
  }

  static String text(OptionalDouble score) {
    return score.isPresent() ? Text.points(score.getAsDouble()) : "";
  }

  private static Sheet read(Path file, List<String> columns) throws IOException {
    return Files.exists(file)
        ? Sheet.read(
            file,
            names -> names.containsAll(columns),
            "the columns of an earlier grading. Move it, or choose another --out")
        : Sheet.create(file, columns);
  }

  private static List<String> questions(Sheet grades) {
    return grades.header().stream().skip(FIXED.size()).toList();
  }

  /** The questions in a folder's grades.csv, if it has one: {@code Gradebook.questionsIn(out)}. */
  public static Set<String> questionsIn(Path folder) throws IOException {
    return Set.copyOf(questions(read(folder.resolve("grades.csv"), FIXED)));
  }

  /** Its rows: {@code Gradebook.linesIn(out)}. */
  public static List<Line> linesIn(Path folder) throws IOException {
    Sheet sheet = read(folder.resolve("grades.csv"), FIXED);
    ListMultimap<String, String> flags = ArrayListMultimap.create();
    if (!sheet.rows().isEmpty()) {
      for (Row row : read(folder.resolve("flags.csv"), List.of("student", "flag")).rows()) {
        flags.put(Sheet.original(row.get(0)), Sheet.original(row.get(1)));
      }
    }
    List<Line> lines = new ArrayList<>();
    for (Row row : sheet.rows()) {
      String student = Sheet.original(row.get(sheet.column("student")));
      String status = Text.key(row.get(sheet.column("status")));
      Map<String, Double> scores = new LinkedHashMap<>();
      for (int column = FIXED.size(); column < sheet.header().size(); column++) {
        String question = sheet.header().get(column);
        Sheet.number(row.get(column)).ifPresent(score -> scores.put(question, score));
      }
      lines.add(
          new Line(
              student,
              Stream.of(Standing.values())
                  .filter(known -> known.label().equals(status))
                  .findFirst()
                  .orElse(Standing.MISSING),
              text(Sheet.number(row.get(sheet.column("score")))),
              Sheet.number(row.get(sheet.column("max_score"))).orElse(0),
              scores,
              List.copyOf(flags.get(student))));
    }
    return lines;
  }

  private List<Change> changes(List<Line> lines) {
    Map<String, String> before = new LinkedHashMap<>();
    lines.forEach(line -> before.put(line.student, line.score));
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
