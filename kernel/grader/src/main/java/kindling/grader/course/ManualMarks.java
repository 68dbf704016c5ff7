package kindling.grader.course;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import kindling.grader.files.Cell.Role;
import kindling.grader.files.Sheet;
import kindling.grader.files.Sheet.Row;
import kindling.grader.files.Text;
import kindling.grader.master.Master;
import kindling.grader.master.Master.Part;
import org.apache.commons.lang3.StringUtils;

/**
 * marks.csv, where the instructor marks written answers. No mark, comment, row or column is ever
 * removed.
 */
public final class ManualMarks {
  private static final List<String> HEADER =
      List.of("student", "question", "mark", "out_of", "comment", "answer");

  /** A spreadsheet's cell holds little more. */
  public static final int ANSWER_LIMIT = 30_000;

  /**
   * The instructor's verdict so far.
   *
   * @param stale whether the answer has changed since it was marked
   */
  public record Entry(OptionalDouble mark, String comment, boolean stale) {}

  private record Key(String student, String question) {}

  private final Sheet sheet;
  private final Map<Key, Row> rows = new HashMap<>();
  private final Set<Row> used = Collections.newSetFromMap(new IdentityHashMap<>());
  private boolean changed;

  /**
   * Reads the file if there is one, and checks every mark: {@code new ManualMarks(file, master)}.
   */
  public ManualMarks(Path file, Master master) throws IOException {
    sheet =
        Files.exists(file)
            ? Sheet.read(
                file,
                names -> names.containsAll(HEADER.subList(0, 3)),
                "the columns student, question and mark")
            : Sheet.create(file, HEADER);
    for (Row row : sheet.rows()) {
      Key key = new Key(Text.key(get(row, "student")), Text.key(get(row, "question")));
      Row earlier = rows.put(key, row);
      if (earlier != null) {
        throw new IOException(
            "%s repeats the student and question of row %d. Delete one."
                .formatted(sheet.place(row), earlier.number()));
      }
      String mark = get(row, "mark");
      double most =
          master.graded().stream()
              .filter(part -> Text.key(part.name()).equals(key.question))
              .mapToDouble(part -> part.cell().points())
              .findFirst()
              .orElse(Double.NaN);
      if (!mark.isEmpty()
          && !Double.isNaN(most)
          && !(Sheet.number(mark).orElse(Double.NaN) <= most)) {
        throw new IOException(
            "%s has the mark \"%s\". Write a number from 0 to %s."
                .formatted(sheet.place(row), mark, Text.points(most)));
      }
    }
  }

  private String get(Row row, String column) {
    return Sheet.original(row.get(sheet.column(column)));
  }

  private void set(Row row, String column, String text) {
    if (sheet.column(column) >= 0 && !same(get(row, column), text)) {
      row.cells().set(sheet.column(column), Sheet.asText(text));
      changed = true;
    }
  }

  private static boolean same(String a, String b) {
    return Text.key(a).equals(Text.key(b));
  }

  /**
   * The mark for an answer, which gets a row if it has none: {@code marks.of("ann", part, text)}.
   * An empty answer needs no marker, and earns 0.
   */
  public Entry of(String student, Part question, String answer) {
    String shown = StringUtils.abbreviate(answer.strip(), ANSWER_LIMIT);
    boolean blank = shown.isEmpty() && question.role() == Role.WRITTEN;
    Key key = new Key(Text.key(student), Text.key(question.name()));
    Row row = rows.get(key);
    if (row == null && blank) {
      return new Entry(OptionalDouble.of(0), "", false);
    }
    if (row == null) {
      sheet.add(Collections.nCopies(sheet.header().size(), ""));
      row = sheet.rows().get(sheet.rows().size() - 1);
      rows.put(key, row);
      set(row, "student", student);
      set(row, "question", question.name());
    }
    used.add(row);
    OptionalDouble mark = Sheet.number(get(row, "mark"));
    if (mark.isEmpty()) {
      set(row, "out_of", Text.points(question.cell().points()));
      set(row, "answer", shown);
    }
    boolean stale = sheet.column("answer") >= 0 && !same(get(row, "answer"), shown);
    return new Entry(
        mark.isEmpty() && blank ? OptionalDouble.of(0) : mark, get(row, "comment"), stale);
  }

  /**
   * Saves new rows, and returns a warning for each mark that found no answer: {@code marks.save()}.
   */
  public List<String> save() throws IOException {
    if (changed) {
      sheet.write(sheet.file());
    }
    List<String> warnings = new ArrayList<>();
    for (Row row : sheet.rows()) {
      if (!used.contains(row) && !get(row, "mark").isEmpty()) {
        warnings.add(
            "%s is kept but not counted, as there is no written answer of \"%s\" to \"%s\"."
                .formatted(sheet.place(row), get(row, "student"), get(row, "question")));
      }
    }
    return warnings;
  }
}
