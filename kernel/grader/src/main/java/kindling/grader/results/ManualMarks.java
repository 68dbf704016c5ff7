package kindling.grader.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kindling.grader.files.Cell.Role;
import kindling.grader.files.Sheet;
import kindling.grader.files.Sheet.Row;
import kindling.grader.files.Text;
import kindling.grader.master.Master;
import kindling.grader.master.Master.Part;
import kindling.grader.results.MarksSheet.RowKey;
import org.jspecify.annotations.Nullable;

/** What the instructor typed in marks.csv: marks, overrides, comments and the release of holds. */
public final class ManualMarks {
  /** The question of a held score's row. No grade id has a space. */
  private static final String REVIEW = "needs review";

  private static final String RELEASE = "release";
  private static final String EARLIER = "earlier_mark";

  // A spreadsheet's cell holds little more.
  private static final int ANSWER_BYTES = 30_000;
  private static final int ANSWER_LINES = 250;

  /** What the instructor has said of a held score. */
  public enum Review {
    WAITING,
    RELEASED,
    /** The tests earn nothing. */
    REJECTED
  }

  /**
   * The instructor's verdict so far.
   *
   * @param waits whether a mark is due
   * @param answer as the row has it
   */
  public record Entry(
      OptionalDouble mark, boolean waits, String comment, String answer, List<String> flags) {}

  private final MarksSheet sheet;
  private final MarksHistory history;
  private final Set<Long> used = new HashSet<>();
  private final List<String> lost = new ArrayList<>();

  /** Reads the file if there is one, and checks every mark. */
  ManualMarks(Path file, Master master, List<String> students) throws IOException {
    List<String> ids = master.graded().stream().map(Part::name).toList();
    history = new MarksHistory(file);
    sheet = new MarksSheet(file, students, ids);
    Map<String, Double> points = new HashMap<>();
    master.graded().forEach(part -> points.put(Text.key(part.name()), part.cell().points()));
    for (Map.Entry<RowKey, Row> row : sheet.rows().entrySet()) {
      check(row.getValue(), row.getKey().question(), points.get(row.getKey().question()));
    }
    Optional<Path> latest = history.latest();
    if (latest.isPresent()) {
      findLost(latest.get(), students, ids);
    }
  }

  private void check(Row row, String question, @Nullable Double points) throws IOException {
    String mark = sheet.get(row, "mark");
    if (question.equals(REVIEW) && !mark.isEmpty() && review(mark) == Review.WAITING) {
      throw new IOException(
          "%s has the mark \"%s\". Write %s to let the score count, or 0 to give the tests nothing."
              .formatted(sheet.place(row), mark, RELEASE));
    }
    if (points != null
        && !mark.isEmpty()
        && !isOutOfOther(row, points)
        && !(Sheet.number(mark).orElse(Double.NaN) <= points)) {
      throw new IOException(
          "%s has the mark \"%s\". Write a number from 0 to %s."
              .formatted(sheet.place(row), mark, Text.points(points)));
    }
  }

  private boolean isOutOfOther(Row row, double points) {
    OptionalDouble outOf = Sheet.number(sheet.get(row, "out_of"));
    return outOf.isPresent() && !Text.points(outOf.getAsDouble()).equals(Text.points(points));
  }

  /** Another marker's copy may have been pasted over the file. */
  private void findLost(Path version, List<String> students, List<String> ids) {
    MarksSheet before;
    try {
      before = new MarksSheet(version, students, ids);
    } catch (IOException noLongerClear) {
      return; // It is kept all the same.
    }
    before
        .rows()
        .forEach(
            (key, then) -> {
              Row now = sheet.rows().get(key);
              for (String column : List.of("mark", "comment")) {
                if (!before.get(then, column).isEmpty()
                    && (now == null || sheet.get(now, column).isEmpty())) {
                  lost.add(
                      "marks.csv no longer has the %s \"%s\" of \"%s\" for \"%s\". %s has it."
                          .formatted(
                              column,
                              before.get(then, column),
                              before.get(then, "student"),
                              before.get(then, "question"),
                              before.place(then)));
                }
              }
            });
    lost.sort(Comparator.naturalOrder());
  }

  /**
   * The verdict on any graded cell: {@code marks.of("ann", part, text)}.
   *
   * @param answer the student's text or code; null if the work is not at hand. What a person is to
   *     mark gets a row if it has none
   */
  public Entry of(String student, Part question, @Nullable String answer) {
    boolean isDue =
        answer != null
            && (question.role() == Role.TASK
                || (question.role() == Role.WRITTEN && !answer.isBlank()));
    Row row =
        isDue ? sheet.findOrAdd(student, question.name()) : sheet.find(student, question.name());
    if (row == null) {
      return new Entry(OptionalDouble.empty(), false, "", "", List.of());
    }
    used.add(row.number());
    List<String> flags = new ArrayList<>();
    followPoints(row, question.cell().points());
    OptionalDouble mark = Sheet.number(sheet.get(row, "mark"));
    boolean isSentBack = mark.isEmpty() && !sheet.get(row, EARLIER).isEmpty();
    if (isSentBack) {
      flags.add(
          "%s: it was marked %s, and its points have changed. Mark it again."
              .formatted(question.name(), sheet.get(row, EARLIER)));
    }
    if (answer != null && (mark.isEmpty() || sheet.get(row, "answer").isEmpty())) {
      sheet.set(row, "answer", excerpt(answer));
    } else if (answer != null && !isSame(sheet.get(row, "answer"), answer)) {
      flags.add(
          question.name()
              + ": the answer has changed since it was marked. The mark stands until you clear it.");
    }
    return new Entry(
        mark,
        isSentBack || (isDue && mark.isEmpty()),
        sheet.get(row, "comment"),
        sheet.get(row, "answer"),
        flags);
  }

  /** A mark out of other points moves aside, and comes back if the points do. */
  private void followPoints(Row row, double points) {
    String mark = sheet.get(row, "mark");
    String outOf = " of " + Text.points(points);
    if (isOutOfOther(row, points)) {
      String earlier = sheet.get(row, EARLIER);
      boolean comesBack = earlier.endsWith(outOf);
      sheet.set(
          row, "mark", comesBack ? earlier.substring(0, earlier.length() - outOf.length()) : "");
      if (!mark.isEmpty() || comesBack) {
        sheet.set(
            row,
            EARLIER,
            mark.isEmpty()
                ? ""
                : mark
                    + " of "
                    + Text.points(Sheet.number(sheet.get(row, "out_of")).orElseThrow()));
      }
    }
    if (isOutOfOther(row, points) || sheet.get(row, "out_of").isEmpty()) {
      sheet.set(row, "out_of", Text.points(points));
    }
  }

  private static String excerpt(String answer) {
    String whole = answer.strip();
    String head = whole.lines().limit(ANSWER_LINES).collect(Collectors.joining("\n"));
    // The encoder stops at the last whole character that fits.
    CharBuffer characters = CharBuffer.wrap(head);
    UTF_8
        .newEncoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .encode(characters, ByteBuffer.allocate(ANSWER_BYTES), true);
    int end = characters.position();
    return end == whole.length()
        ? whole
        : String.format(
            Locale.ROOT,
            "%s\n[Cut here. The student's feedback page has all %,d characters.]",
            head.substring(0, end),
            whole.length());
  }

  /** Version 1 cut an answer with three dots, and let a spreadsheet rewrite a number. */
  private static boolean isSame(String cell, String answer) {
    boolean wasCut =
        cell.length() > ANSWER_BYTES / 2
            && Text.key(answer).startsWith(Text.key(cell.replaceFirst("\\.{1,3}$", "")));
    return wasCut
        || Stream.of(excerpt(answer), answer.strip()).anyMatch(form -> Sheet.couldBe(cell, form));
  }

  /**
   * The verdict on a held score, which gets a row if it has none: {@code marks.review("ann",
   * reasons)}. A verdict holds only for the reasons that stand beside it.
   */
  public Review review(String student, String reasons) {
    Row row = sheet.findOrAdd(student, REVIEW);
    used.add(row.number());
    String reviewed = sheet.get(row, "answer");
    if (!reviewed.isEmpty() && !isSame(reviewed, reasons) && !sheet.get(row, "mark").isEmpty()) {
      sheet.set(row, EARLIER, sheet.get(row, "mark") + ", for other work");
      sheet.set(row, "mark", "");
    }
    sheet.set(row, "answer", excerpt(reasons));
    return review(sheet.get(row, "mark"));
  }

  private static Review review(String mark) {
    if (Text.key(mark).matches(RELEASE + "d?")) {
      return Review.RELEASED;
    }
    return Sheet.number(mark).orElse(1) == 0 ? Review.REJECTED : Review.WAITING;
  }

  /** The comment beside a held score, or "": {@code marks.reviewComment("ann")}. */
  public String reviewComment(String student) {
    Row row = sheet.find(student, REVIEW);
    return row == null ? "" : sheet.get(row, "comment");
  }

  /**
   * Saves new rows and keeps both versions: {@code marks.save()}.
   *
   * @return a warning for each entry that has gone, or that counts for nobody
   */
  public List<String> save() throws IOException {
    history.keep();
    sheet.save();
    history.keep();
    List<String> warnings = new ArrayList<>(lost);
    sheet.rows().entrySet().stream()
        .filter(row -> !row.getKey().question().equals(REVIEW))
        .map(Map.Entry::getValue)
        .filter(row -> !used.contains(row.number()))
        .filter(row -> !(sheet.get(row, "mark") + sheet.get(row, "comment")).isEmpty())
        .sorted(Comparator.comparingLong(Row::number))
        .forEach(
            row ->
                warnings.add(
                    "%s is kept but not counted, as there is no student \"%s\" with a question \"%s\"."
                        .formatted(
                            sheet.place(row),
                            sheet.get(row, "student"),
                            sheet.get(row, "question"))));
    return warnings;
  }
}
