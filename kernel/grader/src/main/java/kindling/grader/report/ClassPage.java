package kindling.grader.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import kindling.grader.files.Text;
import kindling.grader.marking.Mark;
import kindling.grader.marking.Mark.Status;
import kindling.grader.master.Master;
import kindling.grader.report.Grade.Question;
import kindling.grader.report.Grade.Standing;
import kindling.grader.report.Gradebook.Change;
import org.apache.commons.lang3.StringUtils;

/**
 * The instructor's page. It has everything in itself, as JupyterLab refuses to follow its links.
 *
 * @param pages each student's feedback page, by name
 */
record ClassPage(
    Master master, List<Grade> grades, List<Change> changes, Map<String, String> pages) {
  private static final int BINS = 10;
  private static final int FAILURES_SHOWN = 12;

  private record Failure(String question, String reason) {}

  private record Failed(Failure failure, String detail) {}

  void write(Path file) throws IOException {
    Templates.render(
        master, "class", wholeClass(grades.stream().<Map<String, ?>>map(this::row).toList()), file);
  }

  private Map<String, ?> row(Grade grade) {
    List<Map<String, ?>> failed =
        grade.questions().stream()
            .<Map<String, ?>>mapMulti(
                (question, sink) -> {
                  Mark test = question.test();
                  if (test != null
                      && (test.status() != Status.PASSED
                          || question.score().orElse(-1) != test.score())) {
                    sink.accept(shortfall(question, test));
                  }
                })
            .toList();
    boolean isHeld = grade.standing() == Standing.NEEDS_REVIEW;
    return Map.of(
        "student", grade.student(),
        "page", pages.getOrDefault(grade.student(), ""),
        "status", grade.standing().label(),
        "tone",
            grade.standing() == Standing.GRADED
                ? "good"
                : grade.score().isPresent() ? "some" : "bad",
        "score", Gradebook.text(grade.score()),
        "held", isHeld ? Gradebook.text(grade.scoreIfReleased()) : "",
        "flags", grade.flags(),
        "summary", failed.stream().map(one -> String.valueOf(one.get("id"))).collect(joining(", ")),
        "failed", failed);
  }

  private static Map<String, ?> shortfall(Question question, Mark test) {
    List<Map<String, ?>> checks =
        test.checks().stream()
            .filter(check -> check.status() != Status.PASSED)
            .<Map<String, ?>>map(
                check ->
                    Map.of(
                        "name",
                        check.name(),
                        "hidden",
                        check.hidden(),
                        "status",
                        check.status().label(),
                        "detail",
                        check.detail()))
            .toList();
    return Map.of(
        "id", question.id(),
        "status", test.status().label(),
        "earned", Text.points(test.score()),
        "points", Text.points(question.points()),
        "override",
            question.score().orElse(-1) == test.score() ? "" : Gradebook.text(question.score()),
        "detail", test.detail(),
        "checks", checks,
        "answer", question.answer());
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
            .filter(grade -> grade.score().isPresent())
            .map(grade -> grade.questions().get(index))
            .filter(question -> question.score().isPresent())
            .toList();
    long passed =
        marked.stream()
            .filter(
                question ->
                    (question.test() != null && question.points() == 0)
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
        grades.stream().flatMap(grade -> grade.counted().stream()).map(Question::test).toList()) {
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
