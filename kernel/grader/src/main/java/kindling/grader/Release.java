package kindling.grader;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import kindling.grader.files.Atomic;
import kindling.grader.files.Notebook;
import kindling.grader.files.Text;
import kindling.grader.kernel.Launcher;
import kindling.grader.kernel.Limits;
import kindling.grader.kernel.Reply;
import kindling.grader.kernel.Step;
import kindling.grader.marking.Exam;
import kindling.grader.marking.Mark;
import kindling.grader.marking.Script;
import kindling.grader.master.Master;

/** A student copy that has been tried: its master earns full marks, and untouched it earns none. */
public record Release(Master master, Notebook notebook) {
  /** Runs the master and then the copy: {@code Release.of(master, installation, limits)}. */
  public static Release of(Master master, Path installation, Limits limits)
      throws IOException, InterruptedException {
    try (Launcher launcher = new Launcher(installation, master, limits, null)) {
      Exam exam = Exam.of(master, launcher);
      Notebook notebook = exam.copy().notebook();
      Script script = Script.of(exam.copy(), notebook);
      List<Step> steps = exam.steps(script);
      // The visible part of a test must also stand without the hidden part.
      Exam visible = Exam.visible(Master.of(master.file(), notebook));
      List<Step> asReleased = visible.steps(Script.of(visible.copy(), notebook));
      List<Reply> replies = launcher.run(steps);
      for (Mark mark : exam.mark(script, replies).tests()) {
        if (mark.score() > 0) {
          throw new IOException(
              "%s: the untouched release earns %s of the points of %s. Every check must need the student's answer."
                  .formatted(master.file(), Text.points(mark.score()), mark.name()));
        }
      }
      boolean hides =
          master.parts().stream()
              .anyMatch(part -> part.isLocked() && !part.regions().secretLines().isEmpty());
      requireCompiles(
          master, hides ? asReleased : steps, hides ? launcher.run(asReleased) : replies);
      return new Release(master, notebook);
    }
  }

  private static void requireCompiles(Master master, List<Step> steps, List<Reply> replies)
      throws IOException {
    for (int i = 0; i < steps.size(); i++) {
      String code = steps.get(i).code();
      boolean meantToFail =
          master.parts().stream()
              .anyMatch(part -> part.cell().mayFail() && part.cell().source().equals(code));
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

  /** Fails if the folder is the master's own: {@code Release.requireApart(master, out)}. */
  public static void requireApart(Master master, Path folder) throws IOException {
    Path target = folder.resolve(master.file().getFileName());
    if (Files.exists(target) && Files.isSameFile(target, master.file())) {
      throw new IOException(
          "The release would replace the master %s. Choose another --out."
              .formatted(master.file()));
    }
  }

  /**
   * Writes the notebook and the master's data, and returns the former: {@code release.write(out)}.
   */
  public Path write(Path folder) throws IOException {
    Path data = master.data();
    if (data != null) {
      try (Stream<Path> files = Files.walk(data, FileVisitOption.FOLLOW_LINKS)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          Atomic.write(
              folder.resolve("data").resolve(data.relativize(file)), out -> Files.copy(file, out));
        }
      }
    }
    Path target = folder.resolve(master.file().getFileName());
    notebook.write(target);
    return target;
  }
}
