package kindling.grader;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import kindling.grader.course.Work;
import kindling.grader.files.Notebook;
import kindling.grader.files.Text;
import kindling.grader.marking.Alignment;
import kindling.grader.marking.Examiner;
import kindling.grader.marking.Marks;
import kindling.grader.marking.Script;
import kindling.grader.marking.Script.Author;
import kindling.grader.marking.WrittenAnswers;
import kindling.grader.master.Edition;
import kindling.grader.report.Grade.Standing;
import kindling.grader.results.Progress;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Grades one student's work. Of several copies of the exercise, the best counts.
 *
 * @param usual the edition of a notebook that carries none
 */
record StudentGrader(Examiner examiner, Progress progress, Edition usual) {
  private static final int COPIES_RUN = 5;

  /** One notebook. */
  private record Copy(String path, Alignment cells, WrittenAnswers written, List<String> code) {
    long answered() {
      return code.size()
          + written.texts().values().stream().filter(text -> !text.isBlank()).count();
    }
  }

  private record Marked(Copy copy, Marks marks, boolean reused) {}

  /** {@code tell} hears the outcome, in a few words. */
  Graded grade(Work work, Consumer<String> tell) throws IOException, InterruptedException {
    if (work.notebooks().isEmpty()) {
      Standing why = work.flags().isEmpty() ? Standing.MISSING : Standing.UNREADABLE;
      tell.accept(
          why == Standing.MISSING ? "missing" : "unreadable. " + String.join(" ", work.flags()));
      return Graded.without(work.student(), why, work.flags());
    }
    List<Copy> copies =
        work.notebooks().entrySet().stream()
            .map(file -> copy(file.getKey(), file.getValue()))
            .sorted(Comparator.comparingLong(Copy::answered).thenComparing(Copy::path).reversed())
            .toList();
    List<Marked> marked = new ArrayList<>();
    for (Copy copy : copies.subList(0, Math.min(COPIES_RUN, copies.size()))) {
      if (marked.isEmpty() || copy.answered() > 0) {
        marked.add(mark(work.student().name(), copy));
      }
    }
    marked.sort(Comparator.comparingDouble(one -> -one.marks.score()));
    Marked best = marked.get(0);
    tell.accept(
        "%s of %s from tests%s%s"
            .formatted(
                Text.points(best.marks.score()),
                Text.points(best.marks.points()),
                best.marks.holds().isEmpty() ? "" : ", but it needs review",
                best.reused ? " (kept from an earlier run)" : ""));
    List<String> flags = new ArrayList<>(work.flags());
    if (copies.size() > 1) {
      flags.add(choice(copies, marked));
    }
    flags.addAll(best.copy.cells.flags());
    flags.addAll(best.copy.written.flags());
    String version = DigestUtils.sha256Hex(String.join("\n", best.copy.code)).substring(0, 8);
    return new Graded(
        work.student(), Standing.GRADED, best.marks, written(marked), version, Map.of(), flags);
  }

  private Copy copy(String path, Notebook notebook) {
    Alignment cells = new Alignment(examiner.exam().copy(), notebook, usual);
    List<String> code =
        Script.asWritten(cells).items().stream()
            .filter(item -> item.author() == Author.STUDENT)
            .map(Script.Item::source)
            .toList();
    return new Copy(path, cells, WrittenAnswers.in(cells), code);
  }

  private Marked mark(String student, Copy copy) throws IOException, InterruptedException {
    List<?> key = List.of(student, Examiner.essence(copy.cells));
    Marks kept = progress.find(key);
    Marks marks = kept != null ? kept : examiner.mark(copy.cells);
    if (kept == null && !examiner.launcher().isOutOfTime()) {
      progress.keep(key, marks);
    }
    return new Marked(copy, marks, kept != null);
  }

  private static String choice(List<Copy> copies, List<Marked> marked) {
    List<String> scores = new ArrayList<>();
    marked.forEach(
        one -> scores.add("%s earns %s".formatted(one.copy.path, Text.points(one.marks.score()))));
    copies.stream()
        .skip(marked.size())
        .forEach(copy -> scores.add(copy.path + " has fewer answers and was not run"));
    return "Of %d copies of the exercise, %s was graded. From tests, %s."
        .formatted(
            copies.size(),
            marked.get(0).copy.path,
            StringUtils.abbreviate(String.join("; ", scores), 600));
  }

  /**
   * Tests cannot say which of two written answers is the better, so in a tie the marker gets both.
   */
  private static Map<String, String> written(List<Marked> bestFirst) {
    Map<String, String> written = new LinkedHashMap<>();
    Marked best = bestFirst.get(0);
    for (String question : best.copy.written.texts().keySet()) {
      Map<String, String> files = new LinkedHashMap<>();
      for (Marked one : bestFirst) {
        String text = one.copy.written.texts().getOrDefault(question, "");
        if (!text.isBlank() && (files.isEmpty() || one.marks.score() == best.marks.score())) {
          files.putIfAbsent(text, one.copy.path);
        }
      }
      written.put(
          question,
          files.entrySet().stream()
              .map(
                  text ->
                      files.size() > 1
                          ? "[In " + text.getValue() + "]\n" + text.getKey()
                          : text.getKey())
              .collect(joining("\n\n")));
    }
    return written;
  }
}
