package kindling.grader.course;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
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
    for (Row row : sheet.rows()) {
      boolean canvas =
          row.cells().stream().anyMatch(cell -> Text.key(cell).equals("points possible"));
      String maximum = row.get(canvas ? column : sheet.column("maximum grade"));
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
    return new LmsSheet(roster, column, "");
  }

  /** What a full score becomes: {@code sheet.outOf(master.points())}. */
  public double outOf(double points) {
    OptionalDouble own = Sheet.number(maximum);
    return own.isPresent() && own.getAsDouble() > 0 && points > 0 ? own.getAsDouble() : points;
  }

  /**
   * Writes a copy with grades, and returns how many: {@code sheet.fill(rows, scores, 10, target)}.
   * Other cells stay as they are, and so does Canvas's EX for an excused student.
   */
  public int fill(Map<String, Row> rows, Map<String, Double> scores, double points, Path target)
      throws IOException {
    Sheet sheet = roster.sheet();
    boolean decimalComma =
        maximum.contains(",") || (sheet.delimiter() == ';' && !maximum.contains("."));
    int filled = 0;
    for (Map.Entry<String, Double> score : scores.entrySet()) {
      Row row = rows.get(score.getKey());
      if (row != null && !row.get(column).equalsIgnoreCase("EX")) {
        String grade = Text.points(points > 0 ? score.getValue() * outOf(points) / points : 0);
        row.cells().set(column, decimalComma ? grade.replace('.', ',') : grade);
        filled++;
      }
    }
    sheet.write(target);
    return filled;
  }
}
