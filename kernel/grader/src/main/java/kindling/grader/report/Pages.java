package kindling.grader.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.MustacheFactory;
import com.google.common.math.Quantiles;
import com.google.common.net.UrlEscapers;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import kindling.grader.files.Atomic;
import kindling.grader.files.Text;
import kindling.grader.marking.Mark;
import kindling.grader.marking.Mark.Status;
import kindling.grader.master.Master;
import kindling.grader.report.Grade.Question;
import kindling.grader.report.Grade.Standing;
import kindling.grader.report.Gradebook.Change;
import org.apache.commons.lang3.StringUtils;

/** The HTML page of each student and of the class. The templates escape every value. */
record Pages(Master master, List<Grade> grades, List<Change> changes) {
  private static final MustacheFactory TEMPLATES =
      new DefaultMustacheFactory("kindling/grader/report");
  private static final int BINS = 10;
  private static final int FAILURES_SHOWN = 12;

  /** File systems take 255 bytes, and a letter can take four. */
  private static final int NAME_LIMIT = 55;

  private record Failure(String question, String reason) {}

  private record Failed(Failure failure, String detail) {}

  void write(Path folder) throws IOException {
    Set<String> taken = new HashSet<>();
    List<Map<String, ?>> rows = new ArrayList<>();
    for (Grade grade : grades) {
      String safe =
          StringUtils.left(
              grade.student().replaceAll("[\\p{Cc}/\\\\:*?\"<>|]|^\\.|[^\\x{0}-\\x{FFFF}]", "_"),
              NAME_LIMIT);
      String name = safe;
      for (int copy = 2; !taken.add(Text.key(name)); copy++) {
        name = safe + " (" + copy + ")";
      }
      render("student", student(grade), folder.resolve("feedback/" + name + ".html"));
      rows.add(
          Map.of(
              "student", grade.student(),
              "page", "feedback/" + UrlEscapers.urlPathSegmentEscaper().escape(name) + ".html",
              "status", grade.standing().label(),
              "tone",
                  grade.standing() == Standing.GRADED
                      ? "good"
                      : grade.score().isPresent() ? "some" : "bad",
              "score", Gradebook.text(grade.score()),
              "flags", grade.flags()));
    }
    render("class", wholeClass(rows), folder.resolve("class.html"));
  }

  private void render(String template, Map<String, ?> values, Path file) throws IOException {
    Map<String, ?> exercise =
        Map.of("exercise", master.name(), "points", Text.points(master.points()));
    Atomic.write(
        file,
        TEMPLATES
            .compile(template + ".html")
            .execute(new StringWriter(), new Object[] {exercise, values})
            .toString());
  }

  private static Map<String, ?> student(Grade grade) {
    String notice =
        switch (grade.standing()) {
          case GRADED -> "";
          case NEEDS_MARKING -> "Written answers have not been marked yet, so this score can rise.";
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
        "questions", grade.questions().stream().map(Pages::question).toList());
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
        "checks", checks.stream().map(Pages::check).toList());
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

  private Map<String, ?> wholeClass(List<Map<String, ?>> rows) {
    double[] scores = grades.stream().flatMapToDouble(grade -> grade.score().stream()).toArray();
    Map<String, Object> values = new HashMap<>();
    values.put("students", rows);
    values.put("size", grades.size());
    values.put("scored", scores.length);
    values.put("median", scores.length == 0 ? "" : Text.points(Quantiles.median().compute(scores)));
    values.put("bins", distribution(scores));
    values.put(
        "questions", IntStream.range(0, master.graded().size()).mapToObj(this::passRate).toList());
    values.put("failures", commonFailures());
    values.put("regraded", !changes.isEmpty());
    values.put(
        "changes",
        changes.stream()
            .map(
                change ->
                    Map.of(
                        "student",
                        change.student(),
                        "before",
                        change.before(),
                        "after",
                        change.after()))
            .toList());
    return values;
  }

  private List<Map<String, ?>> distribution(double[] scores) {
    int[] counts = new int[BINS];
    for (double score : scores) {
      counts[
          master.points() == 0
              ? 0
              : Math.min(BINS - 1, (int) (score * BINS / master.points() + 1e-9))]++;
    }
    int tallest = Math.max(1, IntStream.of(counts).max().orElseThrow());
    int step = 100 / BINS;
    return IntStream.range(0, BINS)
        .<Map<String, ?>>mapToObj(
            bin ->
                Map.of(
                    "count",
                    counts[bin],
                    "height",
                    100 * counts[bin] / tallest,
                    "from",
                    bin * step,
                    "to",
                    bin == BINS - 1 ? 100 : (bin + 1) * step - 1))
        .toList();
  }

  private Map<String, ?> passRate(int index) {
    List<Question> marked =
        grades.stream()
            .filter(grade -> !grade.questions().isEmpty())
            .map(grade -> grade.questions().get(index))
            .filter(question -> question.score().isPresent())
            .toList();
    long passed =
        marked.stream()
            .filter(
                question ->
                    question.test() != null
                        ? question.test().status() == Status.PASSED
                        : question.score().getAsDouble() >= question.points())
            .count();
    double mean =
        marked.stream().mapToDouble(question -> question.score().getAsDouble()).average().orElse(0);
    return Map.of(
        "id", master.graded().get(index).name(),
        "passed", passed,
        "marked", marked.size(),
        "rate", marked.isEmpty() ? 0 : Math.round(100.0 * passed / marked.size()),
        "mean", Text.points(Math.round(mean * 100) / 100.0),
        "points", Text.points(master.graded().get(index).cell().points()));
  }

  private List<Map<String, ?>> commonFailures() {
    List<Failed> all = new ArrayList<>();
    for (Mark test :
        grades.stream().flatMap(grade -> grade.questions().stream()).map(Question::test).toList()) {
      if (test == null || test.status() == Status.PASSED) {
        continue;
      }
      if (test.status() == Status.PARTLY_PASSED
          || (test.status() == Status.FAILED && !test.checks().isEmpty())) {
        test.checks().stream()
            .filter(check -> check.status() != Status.PASSED)
            .forEach(
                check ->
                    all.add(
                        new Failed(
                            new Failure(test.name(), "Check \"" + check.name() + "\""),
                            check.detail())));
      } else {
        // Students' mistakes of one kind differ in their numbers.
        String line =
            test.detail()
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("^Your cell \\d+ did not finish. ", "In the answer: ")
                .replaceAll("-?\\d[\\d.,]*", "…");
        all.add(
            new Failed(
                new Failure(
                    test.name(),
                    test.status() == Status.FAILED
                        ? StringUtils.abbreviate(line, 120)
                        : test.status().label()),
                test.detail()));
      }
    }
    return all.stream()
        .collect(groupingBy(Failed::failure, LinkedHashMap::new, mapping(Failed::detail, toList())))
        .entrySet()
        .stream()
        .sorted(Comparator.comparingInt(group -> -group.getValue().size()))
        .limit(FAILURES_SHOWN)
        .<Map<String, ?>>map(
            group ->
                Map.of(
                    "question",
                    group.getKey().question,
                    "reason",
                    group.getKey().reason,
                    "count",
                    group.getValue().size(),
                    "example",
                    group.getValue().get(0)))
        .toList();
  }
}
