package kindling.grader.course;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;
import kindling.grader.course.Student.Lms;
import kindling.grader.files.Sheet;
import kindling.grader.files.Sheet.Row;
import kindling.grader.files.Text;
import org.jspecify.annotations.Nullable;

/**
 * The instructor's own Canvas gradebook export or Moodle grading worksheet.
 *
 * @param column where grades go
 * @param maximum what the LMS marks the assignment out of, as the sheet writes it; may be empty
 */
public record LmsSheet(Roster roster, int column, String maximum) {
  /** Canvas ends an assignment's title with its id. */
  private static final String ASSIGNMENT_ID = "\\s*\\(\\d+\\)\\s*$";

  /** In the order that Canvas needs. */
  private static final List<String> CANVAS_IDENTITY =
      List.of(
          "student",
          "lastname",
          "firstname",
          "id",
          "sis user id",
          "sis login id",
          "integration id",
          "root account",
          "section");

  /**
   * Reads a file: {@code LmsSheet.read(file, null, "hw1")}.
   *
   * @param title of the column for grades; null to work it out
   */
  public static LmsSheet read(Path file, @Nullable String title, String exercise)
      throws IOException {
    Roster roster = Roster.read(file);
    Sheet sheet = roster.sheet();
    List<String> assignments =
        sheet.header().stream()
            .filter(
                name -> name.matches("(?s).*" + ASSIGNMENT_ID) || Text.key(name).equals("grade"))
            .toList();
    String wanted = Text.key(title != null ? title : exercise);
    List<String> found =
        title == null && assignments.size() == 1
            ? assignments
            : sheet.header().stream()
                .filter(
                    name ->
                        Text.key(name).equals(wanted)
                            || Text.key(name).replaceFirst(ASSIGNMENT_ID, "").equals(wanted))
                .toList();
    if (found.size() != 1) {
      throw new IOException(
          "Say with --column which one column of %s takes the grades. It has: %s."
              .formatted(
                  file, String.join(", ", assignments.isEmpty() ? sheet.header() : assignments)));
    }
    int column = sheet.header().indexOf(found.get(0));
    if (roster.lms() == Lms.MOODLE && sheet.column("scale") >= 0) {
      throw new IOException(
          "%s is for an assignment that Moodle grades on a scale, and scores are numbers. Set its grade type to Point, and download the worksheet again."
              .formatted(file));
    }
    for (Row row : sheet.rows()) {
      String maximum = row.get(isPointsPossible(row) ? column : sheet.column("maximum grade"));
      if (!maximum.isEmpty()) {
        // A comma before three digits could group thousands or start decimals.
        if (Sheet.number(maximum).isEmpty() || maximum.matches("\\d{1,3},\\d{3}")) {
          throw new IOException(
              "%s has \"%s\" as the most points. Write a plain number."
                  .formatted(sheet.place(row), maximum));
        }
        return new LmsSheet(roster, column, maximum);
      }
    }
    if (roster.lms() == Lms.CANVAS) {
      throw new IOException(
          "%s has no \"Points Possible\" row with a number under \"%s\", so scores cannot be scaled to the assignment. Export the gradebook from Canvas again."
              .formatted(file, found.get(0)));
    }
    return new LmsSheet(roster, column, "");
  }

  private static boolean isPointsPossible(Row row) {
    return row.cells().stream().anyMatch(cell -> Text.key(cell).equals("points possible"));
  }

  /** What a full score becomes: {@code sheet.outOf(master.points())}. */
  public double outOf(double points) {
    OptionalDouble own = Sheet.number(maximum);
    return own.isPresent() && own.getAsDouble() > 0 && points > 0 ? own.getAsDouble() : points;
  }

  /**
   * Writes the file to import, and returns how many grades it has: {@code sheet.fill(rows, scores,
   * 10, target)}. Canvas's EX for an excused student is not replaced.
   */
  public int fill(
      Map<String, List<Row>> rows, Map<String, Double> scores, double points, Path target)
      throws IOException {
    Sheet sheet = roster.sheet();
    boolean decimalComma =
        maximum.contains(",") || (sheet.delimiter() == ';' && !maximum.contains("."));
    Set<Long> filled = new HashSet<>();
    for (Map.Entry<String, Double> score : scores.entrySet()) {
      String grade = Text.points(points > 0 ? score.getValue() * outOf(points) / points : 0);
      for (Row row : rows.getOrDefault(score.getKey(), List.of())) {
        if (!row.get(column).equalsIgnoreCase("EX")) {
          row.cells().set(column, decimalComma ? grade.replace('.', ',') : grade);
          filled.add(row.number());
        }
      }
    }
    (roster.lms() == Lms.CANVAS ? onlyNewGrades(sheet, filled) : sheet).write(target);
    return filled.size();
  }

  /**
   * Canvas imports every cell that differs from its gradebook, an empty one too, so anything else
   * from an old export would undo newer grades. Moodle skips a row that has changed since.
   */
  private Sheet onlyNewGrades(Sheet sheet, Set<Long> filled) {
    int[] kept =
        IntStream.concat(
                CANVAS_IDENTITY.stream().mapToInt(sheet::column).filter(found -> found >= 0),
                IntStream.of(column))
            .distinct()
            .toArray();
    List<Row> rows =
        sheet.rows().stream()
            .filter(row -> filled.contains(row.number()) || isPointsPossible(row))
            .map(
                row ->
                    new Row(row.number(), IntStream.of(kept).mapToObj(row.cells()::get).toList()))
            .toList();
    List<String> header = IntStream.of(kept).mapToObj(sheet.header()::get).toList();
    return new Sheet(sheet.file(), sheet.delimiter(), sheet.marked(), header, rows);
  }
}
