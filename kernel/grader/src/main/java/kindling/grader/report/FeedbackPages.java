package kindling.grader.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import kindling.grader.files.Text;
import kindling.grader.marking.Mark;
import kindling.grader.marking.Mark.Status;
import kindling.grader.master.Master;
import kindling.grader.report.Grade.Question;
import kindling.grader.report.Gradebook.Line;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;

/**
 * The HTML page of each student.
 *
 * @param earlier the rows of the last run
 */
record FeedbackPages(Master master, List<Grade> grades, List<Line> earlier) {
  /** File systems take 255 bytes, and a letter can take four. */
  private static final int NAME_LIMIT = 55;

  /** Tells these pages from files that the instructor has put among them. */
  private static final String SIGN = "<p class=\"lead\">";

  private static final Pattern COMMENT = Pattern.compile("<blockquote>([^<]*)</blockquote>");

  /** Returns each student's file name. */
  Map<String, String> write(Path folder) throws IOException {
    Set<String> taken = new HashSet<>();
    Map<String, String> pages = new HashMap<>();
    for (Grade grade : grades) {
      String safe =
          StringUtils.left(
              grade.student().replaceAll("[\\p{Cc}/\\\\:*?\"<>|]|^\\.|[^\\x{0}-\\x{FFFF}]", "_"),
              NAME_LIMIT);
      String name = safe;
      for (int copy = 2; !taken.add(Text.key(name)); copy++) {
        name = safe + " (" + copy + ")";
      }
      pages.put(grade.student(), name + ".html");
      Path page = folder.resolve(name + ".html");
      if (!grade.hasOnlyScores() || !isStillTrue(page, grade)) {
        Templates.render(master, "student", student(grade), page);
      }
    }
    removeOthers(folder, pages.values().stream().map(folder::resolve).toList());
    return pages;
  }

  /** Whether the page that an earlier run wrote has the scores and comments that now hold. */
  private boolean isStillTrue(Path page, Grade grade) throws IOException {
    Map<String, Double> scores = new HashMap<>();
    grade
        .questions()
        .forEach(question -> question.score().ifPresent(score -> scores.put(question.id(), score)));
    String html = Files.exists(page) ? Files.readString(page) : "";
    List<String> shown =
        COMMENT
            .matcher(html)
            .results()
            .map(found -> StringEscapeUtils.unescapeHtml4(found.group(1)))
            .toList();
    return StringEscapeUtils.unescapeHtml4(html).contains(SIGN + grade.student() + ":")
        && shown.equals(
            grade.questions().stream()
                .map(Question::comment)
                .filter(text -> !text.isEmpty())
                .toList())
        && earlier.stream()
            .anyMatch(
                line ->
                    line.student().equals(grade.student())
                        && line.scores().equals(scores)
                        && line.points() == master.points());
  }

  /** A page of someone who no longer has a row could be sent out by mistake. */
  private static void removeOthers(Path folder, List<Path> pages) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.html")) {
      for (Path file : files) {
        if (!pages.contains(file)
            && Files.isRegularFile(file)
            && Files.readString(file, ISO_8859_1).contains(SIGN)) {
          Files.delete(file);
        }
      }
    }
  }

  private static Map<String, ?> student(Grade grade) {
    String notice =
        switch (grade.standing()) {
          case GRADED -> "";
          case NEEDS_MARKING -> "Some answers have not been marked yet, so this score can rise.";
          case NEEDS_REVIEW ->
              "Your instructor has yet to look at this work, so there is no score yet.";
          case MISSING -> "Nothing was handed in.";
          case UNREADABLE ->
              "None of your files could be read as this exercise. Ask your instructor.";
          case NEEDS_ATTENTION ->
              "Grading did not finish, so there is no score yet. Your instructor can see why.";
        };
    return Map.of(
        "student", grade.student(),
        "score", Gradebook.text(grade.score()),
        "notice", notice,
        "comment", grade.comment(),
        "questions", grade.counted().stream().map(FeedbackPages::question).toList());
  }

  /** Only {@link Mark#feedback} and {@link Mark#shownName} may reach a student. */
  private static Map<String, ?> question(Question question) {
    Mark test = question.test();
    List<Mark> checks = test == null ? List.of() : test.checks();
    return Map.of(
        "id", question.id(),
        "status", question.status(),
        "tone",
            question.score().isEmpty()
                ? "some"
                : tone(question.score().getAsDouble(), question.points()),
        "score", question.score().isEmpty() ? "?" : Gradebook.text(question.score()),
        "points", Text.points(question.points()),
        "feedback", test == null ? "" : test.feedback(),
        "comment", question.comment(),
        "answer", question.answer(),
        "checks", checks.stream().map(FeedbackPages::check).toList());
  }

  private static Map<String, ?> check(Mark check) {
    return Map.of(
        "name", check.shownName(),
        "status", check.status().label(),
        "tone", check.status() == Status.PASSED ? "good" : "bad",
        "score", Text.points(check.score()),
        "points", Text.points(check.points()),
        "feedback", check.feedback());
  }

  private static String tone(double score, double points) {
    return score >= points ? "good" : score > 0 ? "some" : "bad";
  }
}
