package kindling.grader.course;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import kindling.grader.files.Sheet;
import kindling.grader.files.Sheet.Row;
import kindling.grader.files.Text;
import org.apache.commons.lang3.StringUtils;

/** The class list: a plain CSV file, or a sheet from Canvas or Moodle. */
public record Roster(Sheet sheet) {
  /** The columns that can name a student, best first. */
  private static final List<String> NAMING =
      List.of(
          "student",
          "student id",
          "student_id",
          "username",
          "login",
          "full name",
          "name",
          "id",
          "identifier",
          "sis user id",
          "sis login id",
          "id number",
          "email",
          "email address");

  /** No name at all, or Canvas's dummy student. */
  private static final String NOT_A_STUDENT = "|student, test";

  /**
   * Who is on which row.
   *
   * @param absent people on the roster who handed nothing in
   * @param flags by student, for matches that failed or were not exact
   */
  public record Matches(Map<String, Row> rows, List<Student> absent, Map<String, String> flags) {}

  /** Reads a file: {@code Roster.read(Path.of("roster.csv"))}. */
  public static Roster read(Path file) throws IOException {
    String wanted =
        "a column named student, id, username, name, email or (from Moodle, in English) Identifier";
    return new Roster(Sheet.read(file, names -> names.stream().anyMatch(NAMING::contains), wanted));
  }

  private List<String> names(Row row) {
    return NAMING.stream()
        .map(column -> row.get(sheet.column(column)))
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /**
   * Moodle writes "Participant 123", and a spreadsheet may have added decimals to Canvas's number.
   */
  private String lmsId(Row row) {
    int moodle = sheet.column("identifier");
    String id = row.get(moodle >= 0 ? moodle : sheet.column("id")).replaceFirst("[.,]0+$", "");
    return moodle >= 0 ? id.replaceAll("\\D", "") : id;
  }

  private boolean isFromLms() {
    return sheet.column("identifier") >= 0
        || (sheet.column("id") >= 0 && sheet.column("section") >= 0);
  }

  /** Gives each student a row, unless there is doubt: {@code roster.match(students)}. */
  public Matches match(List<Student> students) {
    List<Row> people =
        sheet.rows().stream()
            .filter(row -> !isFromLms() || !lmsId(row).isEmpty())
            .filter(
                row -> !Text.key(names(row).stream().findFirst().orElse("")).matches(NOT_A_STUDENT))
            .toList();
    Matches matches = new Matches(new LinkedHashMap<>(), new ArrayList<>(), new HashMap<>());
    Set<Row> present = new HashSet<>();
    String file = sheet.file().getFileName().toString();
    for (Student student : students) {
      List<Row> rows = byId(people, student);
      // An LMS's own sheet has every id, so there a name that matches is another person's.
      boolean byName = rows.isEmpty() && (student.lmsId().isEmpty() || !isFromLms());
      rows = byName ? named(people, student, Text::key) : rows;
      if (byName && rows.isEmpty()) {
        rows =
            named(
                people,
                student,
                name -> StringUtils.stripAccents(Text.key(name)).replaceAll("[^\\p{L}\\d]", ""));
        if (rows.size() == 1) {
          matches.flags.put(
              student.name(),
              "Taken to be \"%s\" in %s.".formatted(names(rows.get(0)).get(0), file));
        }
      }
      present.addAll(rows);
      if (rows.size() == 1) {
        matches.rows.put(student.name(), rows.get(0));
      } else {
        matches.flags.put(
            student.name(),
            rows.isEmpty()
                ? "Not in " + file + "."
                : "Matches %d rows of %s.".formatted(rows.size(), file));
      }
    }
    List<Row> claimed = List.copyOf(matches.rows.values());
    for (Student student : students) {
      Row row = matches.rows.get(student.name());
      if (row != null && claimed.indexOf(row) != claimed.lastIndexOf(row)) {
        matches.rows.remove(student.name());
        matches.flags.put(
            student.name(),
            "Shares row %d of %s with another submission.".formatted(row.number(), file));
      }
    }
    Set<String> used = new HashSet<>(students.stream().map(Student::name).toList());
    for (Row row : people) {
      if (!present.contains(row)) {
        String name = names(row).get(0) + (isFromLms() ? "_" + lmsId(row) : "");
        matches.absent.add(
            new Student(
                used.add(name) ? name : name + " (row " + row.number() + ")",
                isFromLms() ? lmsId(row) : "",
                false,
                List.of()));
      }
    }
    return matches;
  }

  /** Moodle gives a group's work the group's number, which may also be some participant's. */
  private List<Row> byId(List<Row> people, Student student) {
    if (student.lmsId().isEmpty()) {
      return List.of();
    }
    String name = Text.key(StringUtils.substringBeforeLast(student.name(), "_"));
    int group = sheet.column("identifier") >= 0 ? sheet.column("group") : -1;
    List<Row> members =
        people.stream()
            .filter(row -> group >= 0 && Text.key(row.get(group).replace('_', ' ')).equals(name))
            .toList();
    return members.isEmpty()
        ? people.stream().filter(row -> lmsId(row).equals(student.lmsId())).toList()
        : members;
  }

  private List<Row> named(List<Row> people, Student student, UnaryOperator<String> key) {
    String name =
        key.apply(
            student.lmsId().isEmpty()
                ? student.name()
                : StringUtils.substringBeforeLast(student.name(), "_"));
    return people.stream()
        .filter(row -> !name.isEmpty() && names(row).stream().map(key).anyMatch(name::equals))
        .toList();
  }
}
