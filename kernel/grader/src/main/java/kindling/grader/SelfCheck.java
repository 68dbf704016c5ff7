package kindling.grader;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import kindling.grader.files.Cell;
import kindling.grader.files.Cell.Role;
import kindling.grader.files.Notebook;
import kindling.grader.kernel.Launcher;
import kindling.grader.kernel.Limits;
import kindling.grader.marking.Alignment;
import kindling.grader.marking.Exam;
import kindling.grader.marking.Examiner;
import kindling.grader.marking.Likeness;
import kindling.grader.marking.Marks;
import kindling.grader.marking.Script;
import kindling.grader.marking.VisibleRun;
import kindling.grader.master.Edition;
import kindling.grader.master.Master;
import kindling.grader.master.StudentCopy;
import org.jspecify.annotations.Nullable;

/**
 * Marks one's own work as the grader would, but unconfined.
 *
 * @param installation the installed copy of Kindling
 * @param course holds the installed exercises and solutions
 */
public record SelfCheck(Path installation, Path course, Limits limits) {
  /** Whether a notebook is an exercise and not, say, a lesson: {@code self.isExercise(file)}. */
  public boolean isExercise(Path file) throws IOException {
    Notebook work = Notebook.read(file);
    return work.cells().stream().anyMatch(cell -> cell.role() == Role.TEST)
        || installed(work) != null;
  }

  /**
   * Runs the visible tests, which are the installed exercise's if it is one: {@code
   * self.visible(file)}.
   */
  public Marks visible(Path file) throws IOException, InterruptedException {
    Notebook work = Notebook.read(file);
    Master released = installed(work);
    Master tests = released != null ? released : Master.of(file, skeleton(work));
    try (Launcher launcher = new Launcher(installation, tests, limits, null)) {
      Script script = Script.asWritten(new Alignment(asCopy(tests), work, Edition.UNKNOWN));
      return VisibleRun.of(script, VisibleRun.allButAssertions(script), launcher).marks();
    }
  }

  /**
   * Runs the hidden tests too, of the installed master if none is given: {@code self.full(file,
   * null)}.
   */
  public Marks full(Path file, @Nullable Path masterFile) throws IOException, InterruptedException {
    Notebook work = Notebook.read(file);
    if (masterFile == null) {
      Master released = installed(work);
      if (released == null) {
        throw new IOException(
            file + " is not one of Kindling's own exercises. Name its master with --master.");
      }
      masterFile = course.resolve("solutions").resolve(released.file().getFileName());
    }
    Master master = Master.read(masterFile);
    try (Launcher launcher = new Launcher(installation, master, limits, null)) {
      Exam exam = Exam.of(master, launcher);
      return new Examiner(exam, launcher).mark(new Alignment(exam.copy(), work, Edition.UNKNOWN));
    }
  }

  private static StudentCopy asCopy(Master released) {
    return new StudentCopy(released, released.notebook().cells());
  }

  /** The installed exercise that the work is; null if it is none of them. */
  private @Nullable Master installed(Notebook work) throws IOException {
    Path folder = course.resolve("exercises");
    Master best = null;
    double bestShare = 0.25;
    for (Path file : Files.isDirectory(folder) ? Notebook.in(folder) : List.<Path>of()) {
      Master released = Master.read(file);
      Likeness likeness = Likeness.of(asCopy(released), work);
      if (likeness.isSame() && likeness.textShare() > bestShare) {
        best = released;
        bestShare = likeness.textShare();
      }
    }
    return best;
  }

  /**
   * What was released, as far as the work itself tells: its graded cells, without the answers, and
   * the cells that name libraries.
   */
  private static Notebook skeleton(Notebook work) {
    JsonArray cells = new JsonArray();
    Set<String> seen = new HashSet<>();
    for (Cell own : work.cells()) {
      String libraries =
          own.source()
              .lines()
              .filter(line -> line.strip().startsWith("%maven"))
              .collect(Collectors.joining("\n"));
      if (own.role() == Role.PLAIN && own.isCode() && !libraries.isEmpty()) {
        cells.add(own.json());
      } else if (own.role() != Role.PLAIN && seen.add(own.gradeId())) {
        Cell cell = new Cell(own.json().deepCopy());
        if ((cell.role() == Role.ANSWER || cell.role() == Role.WRITTEN) && !cell.isAsReleased()) {
          // The student may have changed an answer's type.
          cell.json().addProperty("cell_type", cell.role() == Role.ANSWER ? "code" : cell.type());
          cell.setSource(libraries);
        }
        cells.add(cell.json());
      }
    }
    JsonObject json = new JsonObject();
    json.add("cells", cells);
    return new Notebook(json);
  }
}
