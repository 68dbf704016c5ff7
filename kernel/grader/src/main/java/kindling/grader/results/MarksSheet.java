package kindling.grader.results;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kindling.grader.files.Sheet;
import kindling.grader.files.Sheet.Row;
import kindling.grader.files.Text;
import org.jspecify.annotations.Nullable;

/**
 * The rows of marks.csv by student and question, whatever a spreadsheet has made of them. No row or
 * column is ever removed.
 */
final class MarksSheet {
  private static final List<String> HEADER =
      List.of("student", "question", "mark", "out_of", "comment", "answer");

  /** Text that a spreadsheet would take for a number, a date or a time, and write another way. */
  private static final String NOT_WORDS = "[\\P{L}eE]*\\d[\\P{L}eE]*";

  /** Whose row it is. Both are as {@link Text#key} writes them. */
  record RowKey(String student, String question) {}

  private final Sheet sheet;
  private final Names students;
  private final Names questions;
  private final Map<RowKey, Row> rows = new HashMap<>();
  private boolean changed;

  /** The names that a column can hold. Only those that look like numbers can be changed. */
  private record Names(List<String> numbers) {
    static Names of(List<String> all) {
      return new Names(
          all.stream().map(Text::key).filter(name -> Sheet.number(name).isPresent()).toList());
    }

    List<String> meantBy(String cell) {
      return numbers.stream().filter(name -> Sheet.couldBe(cell, name)).toList();
    }

    /** A number that can be told again is left bare, for the sake of other programs. */
    String cellFor(String name) {
      boolean isSafe =
          Sheet.number(name).isPresent()
              ? name.length() < 12
                  && numbers.stream()
                          .filter(other -> Sheet.number(other).equals(Sheet.number(name)))
                          .count()
                      < 2
              : !name.matches(NOT_WORDS);
      return isSafe ? Sheet.asText(name) : "'" + name;
    }
  }

  MarksSheet(Path file, List<String> studentNames, List<String> questionIds) throws IOException {
    sheet =
        Files.exists(file)
            ? Sheet.read(
                file,
                names -> names.containsAll(HEADER.subList(0, 3)),
                "the columns student, question and mark")
            : Sheet.create(file, HEADER);
    students = Names.of(studentNames);
    questions = Names.of(questionIds);
    for (Row row : sheet.rows()) {
      RowKey key =
          new RowKey(
              name(row, "student", students, "question"),
              name(row, "question", questions, "student"));
      Row earlier = rows.put(key, row);
      if (earlier != null) {
        throw new IOException(
            "%s repeats the student and question of row %d. Delete one."
                .formatted(place(row), earlier.number()));
      }
    }
  }

  private String name(Row row, String column, Names known, String otherColumn) throws IOException {
    String cell = get(row, column);
    List<String> meant = new ArrayList<>(isBare(row, column) ? known.meantBy(cell) : List.of());
    if (meant.size() > 1) {
      // A name that another row has in full is not meant by this one.
      sheet.rows().stream()
          .filter(other -> get(other, otherColumn).equals(get(row, otherColumn)))
          .filter(other -> !get(other, column).equals(cell) || !isBare(other, column))
          .forEach(other -> meant.remove(Text.key(get(other, column))));
    }
    if (meant.size() > 1) {
      throw new IOException(
          "%s has the %s %s, which could be %s. Write the whole name after an apostrophe, as in '%s."
              .formatted(place(row), column, cell, String.join(" or ", meant), meant.get(0)));
    }
    return meant.isEmpty() ? Text.key(cell) : meant.get(0);
  }

  private boolean isBare(Row row, String column) {
    return !row.get(sheet.column(column)).startsWith("'");
  }

  Map<RowKey, Row> rows() {
    return rows;
  }

  @Nullable Row find(String student, String question) {
    return rows.get(new RowKey(Text.key(student), Text.key(question)));
  }

  Row findOrAdd(String student, String question) {
    Row row = find(student, question);
    if (row == null) {
      sheet.add(Collections.nCopies(sheet.header().size(), ""));
      row = sheet.rows().get(sheet.rows().size() - 1);
      rows.put(new RowKey(Text.key(student), Text.key(question)), row);
      row.cells().set(sheet.column("student"), students.cellFor(student));
      row.cells().set(sheet.column("question"), questions.cellFor(question));
      changed = true;
    }
    return row;
  }

  String get(Row row, String column) {
    String cell = row.get(sheet.column(column));
    return cell.startsWith("'") && cell.substring(1).matches(NOT_WORDS)
        ? cell.substring(1)
        : Sheet.original(cell);
  }

  /** Adds the column if need be. */
  void set(Row row, String column, String text) {
    if (!Text.key(get(row, column)).equals(Text.key(text))) {
      sheet.addColumn(column);
      boolean needsApostrophe = column.equals("answer") && text.matches(NOT_WORDS);
      row.cells().set(sheet.column(column), needsApostrophe ? "'" + text : Sheet.asText(text));
      changed = true;
    }
  }

  String place(Row row) {
    return sheet.place(row);
  }

  /** Excel reads accents rightly only after a byte order mark. */
  void save() throws IOException {
    if (changed) {
      new Sheet(sheet.file(), sheet.delimiter(), true, sheet.header(), sheet.rows())
          .write(sheet.file());
    }
  }
}
