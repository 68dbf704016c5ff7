package kindling.grader;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import kindling.grader.files.Cell;
import kindling.grader.files.Cell.Role;
import kindling.grader.files.Notebook;
import kindling.grader.files.Text;
import kindling.grader.kernel.Launcher;
import kindling.grader.kernel.Limits;
import kindling.grader.kernel.Reply;
import kindling.grader.kernel.Reply.Check;
import kindling.grader.marking.Alignment;
import kindling.grader.marking.Exam;
import kindling.grader.marking.Mark;
import kindling.grader.marking.Run;
import kindling.grader.marking.Script;
import kindling.grader.marking.VisibleRun;
import kindling.grader.master.DataFolder;
import kindling.grader.master.Edition;
import kindling.grader.master.Leaks;
import kindling.grader.master.Master;
import kindling.grader.master.Master.Part;

/** A student copy that has been tried: its master earns full marks, and untouched it earns none. */
public record Release(Exam exam, Notebook notebook) {
  /** Runs the master and then the copy: {@code Release.of(master, installation, limits)}. */
  public static Release of(Master master, Path installation, Limits limits)
      throws IOException, InterruptedException {
    try (Launcher launcher = new Launcher(installation, master, limits, null)) {
      Exam exam = Exam.of(master, launcher);
      Notebook notebook = exam.copy().notebook();
      Script script = Script.asWritten(new Alignment(exam.copy(), notebook, Edition.UNKNOWN));
      Run run = Run.of(exam, script, launcher);
      for (Mark mark : run.marks().tests()) {
        if (mark.score() > 0) {
          throw new IOException(
              "%s: the untouched release earns %s of the points of %s. Every check must need the student's answer."
                  .formatted(master.file(), Text.points(mark.score()), mark.name()));
        }
      }
      // The visible part of a test must also stand without the hidden part.
      boolean hides = run.marks().tests().stream().anyMatch(Mark::hidden);
      requireCompiles(
          master, script, hides ? VisibleRun.of(script, null, launcher).replies() : run.replies());
      return new Release(exam, notebook);
    }
  }

  private static void requireCompiles(Master master, Script script, List<Reply> replies)
      throws IOException {
    for (int i = 0; i < replies.size(); i++) {
      Part part = script.items().get(i).part();
      boolean meantToFail = part != null && part.cell().mayFail();
      if (replies.get(i).error().equals("CompileError") && !meantToFail) {
        throw new IOException(
            """
            %s: the release does not compile. Move the markers, so that what other code needs is \
            declared outside them.
            %s"""
                .formatted(master.file(), replies.get(i).problem()));
      }
    }
  }

  /**
   * Fails if a release to the folder would give away a secret, or replace anything but an untouched
   * release: {@code Release.requireSafe(master, out)}.
   */
  public static void requireSafe(Master master, Path folder) throws IOException {
    Leaks.refuse(master);
    Path target = folder.resolve(master.file().getFileName());
    if (Files.exists(target)
        && (Files.isSameFile(target, master.file()) || !isUntouched(Notebook.read(target)))) {
      throw new IOException(
          "The release would replace %s, which is a master or has someone's work in it. Move it, or choose another --out."
              .formatted(target));
    }
    DataFolder data = master.data();
    if (data != null) {
      for (Path file : data.files().stream().map(data.path()::resolve).toList()) {
        if (Notebook.isNamed(file.getFileName().toString())
            && Notebook.read(file).cells().stream().anyMatch(Release::isChanged)) {
          throw new IOException(
              "%s has answers or tests, and would be released with the data. Move it."
                  .formatted(file));
        }
      }
    }
  }

  private static boolean isUntouched(Notebook notebook) {
    return notebook.cells().stream().anyMatch(Cell::isAsReleased)
        && notebook.cells().stream().noneMatch(Release::isChanged);
  }

  private static boolean isChanged(Cell cell) {
    return cell.role() != Role.PLAIN && !cell.isAsReleased();
  }

  /** The master that it was made from: {@code release.master().points()}. */
  public Master master() {
    return exam.copy().master();
  }

  /**
   * Writes the notebook and the master's data, and returns the former: {@code release.write(out)}.
   */
  public Path write(Path folder) throws IOException {
    DataFolder data = master().data();
    if (data != null) {
      data.copyTo(folder.resolve("data"));
    }
    Path target = folder.resolve(master().file().getFileName());
    notebook.write(target);
    return target;
  }

  /** A line for each question, and for the data, with what is hidden: {@code release.summary()}. */
  public List<String> summary() throws IOException {
    List<String> lines = new ArrayList<>();
    for (Part part : master().parts()) {
      if (part.role() != Role.PLAIN) {
        int hints = part.regions().hints().size();
        lines.add(
            part.name() + ": " + describe(part) + (hints == 0 ? "" : "; " + count(hints, "hint")));
      }
    }
    DataFolder data = master().data();
    if (data != null) {
      String leftOut = data.leftOut().stream().map(Path::toString).collect(joining(", "));
      lines.add(
          "data: "
              + count(data.files().size(), "file")
              + (leftOut.isEmpty() ? "" : "; left out " + leftOut));
    }
    return lines;
  }

  private String describe(Part part) {
    int secret = part.regions().secretLines().size();
    String hidden = secret == 0 ? "nothing hidden" : count(secret, "line") + " hidden";
    String solution = part.regions().all().size() == 1 ? "the whole cell hidden" : hidden;
    String points = part.isGraded() ? " for " + Text.points(part.cell().points()) + ", " : ", ";
    return switch (part.role()) {
      case ANSWER -> "an answer, " + solution;
      case WRITTEN -> "a written answer" + points + solution;
      case TASK -> "a task" + points + hidden;
      case TEST ->
          "a test"
              + points
              + hidden
              + checks(part, true, "visible")
              + checks(part, false, "hidden");
      case PLAIN, READ_ONLY -> "given, nothing hidden";
    };
  }

  private String checks(Part test, boolean shown, String label) {
    List<String> names =
        exam.checks(test).stream()
            .filter(check -> shown == test.regions().showsCheck(check.name(), check.line()))
            .map(Check::name)
            .toList();
    return names.isEmpty()
        ? ""
        : "; %s checks: \"%s\"".formatted(label, String.join("\", \"", names));
  }

  private static String count(int number, String thing) {
    return number + " " + thing + (number == 1 ? "" : "s");
  }
}
