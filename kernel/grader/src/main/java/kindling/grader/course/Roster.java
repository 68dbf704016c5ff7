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
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kindling.grader.course.Student.Lms;
import kindling.grader.files.Sheet;
import kindling.grader.files.Sheet.Row;
import kindling.grader.files.Text;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;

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
   * @param rows by student; a group has a row for each member
   * @param absent people on the roster who handed nothing in
   * @param flags by student, for matches that failed or were not exact
   */
  public record Matches(
      Map<String, List<Row>> rows, List<Student> absent, Map<String, String> flags) {}

  /** A row, with the keys that it is compared by. */
  private record Person(
      Row row, String id, String group, List<String> names, List<String> letters) {}

  /** {@code several} is whether they are a group's, and not a doubt. */
  private record Found(List<Person> people, boolean several, boolean exact) {}

  /** Reads a file: {@code Roster.read(Path.of("roster.csv"))}. */
  public static Roster read(Path file) throws IOException {
    String wanted =
        "a column named student, id, username, name, email or (from Moodle, in English) Identifier";
    return new Roster(Sheet.read(file, names -> names.stream().anyMatch(NAMING::contains), wanted));
  }

  /** The system that wrote the sheet. */
  Lms lms() {
    if (sheet.column("identifier") >= 0) {
      return Lms.MOODLE;
    }
    return sheet.column("id") >= 0 && sheet.column("section") >= 0 ? Lms.CANVAS : Lms.NONE;
  }

  private List<Person> people() {
    List<Integer> naming = NAMING.stream().map(sheet::column).toList();
    List<Person> people = new ArrayList<>();
    for (Row row : sheet.rows()) {
      List<String> names = new ArrayList<>(naming.stream().map(row::get).toList());
      String sortable =
          row.get(sheet.column("lastname")) + ", " + row.get(sheet.column("firstname"));
      names.add(0, sortable.length() > 2 ? sortable : "");
      names.removeIf(String::isEmpty);
      // Moodle writes "Participant 123", and a spreadsheet may have added decimals to a number.
      String id =
          row.get(sheet.column(lms() == Lms.MOODLE ? "identifier" : "id"))
              .replaceFirst("[.,]0+$", "");
      id = lms() == Lms.MOODLE ? id.replaceAll("\\D", "") : id;
      if ((lms() == Lms.NONE || !id.isEmpty())
          && !Text.key(names.isEmpty() ? "" : names.get(0)).matches(NOT_A_STUDENT)) {
        String group = lms() == Lms.MOODLE ? row.get(sheet.column("group")) : "";
        people.add(new Person(row, id, group, names, names.stream().map(Roster::letters).toList()));
      }
    }
    return people;
  }

  /** Gives each student a row, unless there is doubt: {@code roster.match(students)}. */
  public Matches match(List<Student> students) {
    List<Person> people = people();
    Matches matches = new Matches(new LinkedHashMap<>(), new ArrayList<>(), new HashMap<>());
    Set<Row> present = new HashSet<>();
    String file = sheet.file().getFileName().toString();
    for (Student student : students) {
      Found found = find(people, student);
      List<Row> rows = found.people.stream().map(Person::row).toList();
      present.addAll(rows);
      if (rows.isEmpty()) {
        matches.flags.put(student.name(), "Not in " + file + ".");
      } else if (rows.size() > 1 && !found.several) {
        matches.flags.put(student.name(), "Matches %d rows of %s.".formatted(rows.size(), file));
      } else {
        matches.rows.put(student.name(), rows);
        if (!found.exact) {
          matches.flags.put(
              student.name(),
              "Taken to be \"%s\" in %s.".formatted(found.people.get(0).names.get(0), file));
        }
      }
    }
    List<Row> claimed = matches.rows.values().stream().flatMap(List::stream).toList();
    for (Student student : students) {
      for (Row row : matches.rows.getOrDefault(student.name(), List.of())) {
        if (claimed.indexOf(row) != claimed.lastIndexOf(row)) {
          matches.rows.remove(student.name());
          matches.flags.put(
              student.name(),
              "Shares row %d of %s with another submission.".formatted(row.number(), file));
        }
      }
    }
    Set<String> used =
        new HashSet<>(students.stream().map(student -> Text.key(student.name())).toList());
    for (Person person : people) {
      if (!present.contains(person.row)) {
        String name = person.names.get(0) + (lms() == Lms.NONE ? "" : "_" + person.id);
        matches.absent.add(
            used.add(Text.key(name))
                ? new Student(name, lms(), lms() == Lms.NONE ? "" : person.id, false, List.of())
                : Student.named(name + " (row " + person.row.number() + ")"));
      }
    }
    return matches;
  }

  private Found find(List<Person> people, Student student) {
    String name = student.nameWithoutId();
    if (lms() == Lms.MOODLE && (student.lms() == Lms.MOODLE || !student.lmsId().isEmpty())) {
      return inMoodle(people, Text.key(name), student.lmsId());
    }
    List<Person> namesakes = where(people, person -> person.letters.contains(letters(name)));
    if (student.lms() != Lms.MOODLE && !student.lmsId().isEmpty()) {
      List<Person> numbered = where(people, person -> person.id.equals(student.lmsId()));
      // Canvas files a group's work under the group's name and a member's id.
      boolean noRival = student.lms() == Lms.CANVAS && namesakes.isEmpty();
      numbered = where(numbered, person -> noRival || namesakes.contains(person));
      // Canvas's own sheet has every id, so there a name that matches is another person's.
      if (!numbered.isEmpty() || (lms() == Lms.CANVAS && student.lms() == Lms.CANVAS)) {
        return new Found(numbered, false, true);
      }
    }
    String whole = student.lms() == Lms.NONE ? student.name() : name;
    List<Person> exact = named(people, whole, (cell, own) -> Text.key(cell).equals(Text.key(own)));
    if (!exact.isEmpty()) {
      return new Found(exact, false, true);
    }
    String loosely = letters(whole);
    List<Person> near =
        where(people, person -> !loosely.isEmpty() && person.letters.contains(loosely));
    return new Found(near.isEmpty() ? named(people, whole, Sheet::couldBe) : near, false, false);
  }

  /** Moodle numbers groups and participants apart, so a number alone says nothing. */
  private static Found inMoodle(List<Person> people, String folder, String id) {
    List<Person> members =
        where(
            people,
            person ->
                !person.group.isEmpty() && asMoodleFolder(person.group).anyMatch(folder::equals));
    if (!members.isEmpty()) {
      return new Found(members, members.stream().map(Person::group).distinct().count() == 1, true);
    }
    // A site may put more around the name, and under blind marking there is none.
    Predicate<Person> hasName =
        person ->
            folder.equals("participant")
                || person.names.stream()
                    .flatMap(Roster::asMoodleFolder)
                    .anyMatch(
                        name ->
                            (" " + folder.replace('-', ' ') + " ")
                                .contains(" " + name.replace('-', ' ') + " "));
    return new Found(
        where(people, person -> person.id.equals(id) && hasName.test(person)), false, true);
  }

  /** Moodle takes these characters out, in a group's name after escaping it for HTML. */
  private static Stream<String> asMoodleFolder(String name) {
    return Stream.of(name, StringEscapeUtils.escapeXml10(name).replaceAll("&(quot|apos);", ""))
        .map(text -> Text.key(text.replace('_', ' ').replaceAll("[\\p{Cc}&<>\"`|':\\\\/]", "")));
  }

  private static String letters(String name) {
    return StringUtils.stripAccents(Text.key(name)).replaceAll("[^\\p{L}\\d]", "");
  }

  private static List<Person> named(
      List<Person> people, String name, BiPredicate<String, String> same) {
    return where(people, person -> person.names.stream().anyMatch(cell -> same.test(cell, name)));
  }

  private static List<Person> where(List<Person> people, Predicate<Person> wanted) {
    return people.stream().filter(wanted).toList();
  }
}
