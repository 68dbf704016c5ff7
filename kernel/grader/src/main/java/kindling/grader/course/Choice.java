package kindling.grader.course;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import kindling.grader.files.Cell;
import kindling.grader.files.Notebook;
import kindling.grader.marking.Script;
import kindling.grader.master.StudentCopy;
import org.apache.commons.lang3.StringUtils;

/**
 * The one of a student's files that is graded.
 *
 * @param flags what the instructor should know about the choice
 */
public record Choice(Upload file, Notebook notebook, List<String> flags) {
  private static final int NOTEBOOK_LIMIT = 50;

  /** Of two notebooks with as much of the exercise, the one with more answers is the work. */
  private record Candidate(Upload file, int likeness, long answered, boolean namedRight) {}

  /**
   * Picks by content, whatever the files are called: {@code Choice.of(student, exam.copy())}.
   *
   * @throws IOException with the reason, if none of them is the exercise
   */
  public static Choice of(Student student, StudentCopy copy) throws IOException {
    List<Upload> notebooks = student.files().stream().filter(Upload::isNotebook).toList();
    if (notebooks.isEmpty()) {
      throw new IOException(
          "There is no notebook among the files: " + names(student.files()) + ".");
    }
    if (notebooks.size() > NOTEBOOK_LIMIT) {
      throw new IOException(
          "There are %d notebooks, and the limit is %d."
              .formatted(notebooks.size(), NOTEBOOK_LIMIT));
    }
    String name = copy.master().file().getFileName().toString();
    int whole = Script.likeness(copy, copy.notebook());
    List<String> ids =
        copy.cells().stream().map(Cell::gradeId).filter(id -> !id.isEmpty()).toList();
    List<String> flags = new ArrayList<>();
    List<Candidate> candidates = new ArrayList<>();
    for (Upload file : notebooks) {
      try {
        Notebook notebook = read(file);
        int likeness = Script.likeness(copy, notebook);
        // Another exercise may share a heading or its set-up.
        if (4 * likeness <= whole
            && notebook.cells().stream().map(Cell::gradeId).noneMatch(ids::contains)) {
          flags.add(file.name() + " is not this exercise.");
        } else {
          // Counting a little less of the exercise as the same keeps an edit from losing to a blank
          // copy.

          long answered =
              Script.of(copy, notebook).items().stream()
                  .filter(item -> item.attempted() && item.part() != null && item.part().isAnswer())
                  .count();
          candidates.add(
              new Candidate(
                  file,
                  Math.min(likeness, (whole + 1) * 2 / 3),
                  answered,
                  file.name().equals(name)));
        }
      } catch (IOException e) {
        flags.add(String.valueOf(e.getMessage()));
      }
    }
    Upload best =
        candidates.stream()
            .max(
                Comparator.comparingInt(Candidate::likeness)
                    .thenComparingLong(Candidate::answered)
                    .thenComparing(Candidate::namedRight)
                    .thenComparing(candidate -> candidate.file.path()))
            .orElseThrow(() -> new IOException(String.join(" ", flags)))
            .file;
    if (notebooks.size() > 1) {
      flags.add(
          "Of %d notebooks (%s), %s was graded."
              .formatted(notebooks.size(), names(notebooks), best.name()));
    } else if (student.lmsId().isEmpty()
        && best.path().contains("/")
        && !best.name().equals(name)) {
      flags.add("%s was recognised as %s by its cells.".formatted(best.name(), name));
    }
    return new Choice(best, read(best), flags);
  }

  private static Notebook read(Upload file) throws IOException {
    try (InputStream bytes = file.content().get()) {
      return Notebook.read(bytes, file.name());
    }
  }

  private static String names(List<Upload> files) {
    return StringUtils.abbreviate(
        String.join(", ", files.stream().map(Upload::name).toList()), 300);
  }
}
