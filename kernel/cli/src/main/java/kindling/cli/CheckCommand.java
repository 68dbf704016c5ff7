package kindling.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import kindling.grader.SelfCheck;
import kindling.grader.files.Notebook;
import kindling.grader.files.Text;
import kindling.grader.marking.Mark;
import kindling.grader.marking.Mark.Status;
import kindling.grader.marking.Marks;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code kindling check}. */
@Command(
    name = "check",
    description = "Scores your own exercises in a fresh kernel, as the grader would.",
    footer = "It exits with 0 only if every check passes. Save the notebook first.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class CheckCommand implements Callable<Integer> {
  @Parameters(paramLabel = "NB|DIR", description = "An exercise, or a folder of them.")
  private Path work;

  @Option(names = "--full", description = "Add the hidden checks of the installed masters.")
  private boolean full;

  @Option(
      names = "--master",
      paramLabel = "NB",
      description = "Add the hidden checks of this master.")
  private @Nullable Path master;

  @Mixin private LimitOptions options;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Installation installation = Installation.running();
    SelfCheck self = new SelfCheck(installation.release(), installation.course(), options.limits());
    boolean hiddenToo = full || master != null;
    boolean allPassed = true;
    int checked = 0;
    if (!Files.exists(work)) {
      throw new NoSuchFileException(work.toString());
    }
    if (full && master == null && !Files.isDirectory(installation.course().resolve("solutions"))) {
      throw new IOException(
          "This is the students' edition, which has no masters and so no hidden checks. Leave out --full.");
    }
    Path exercises = work.resolve("exercises");
    for (Path file : Notebook.in(Files.isDirectory(exercises) ? exercises : work)) {
      try {
        if (master != null || self.isExercise(file)) {
          checked++;
          Marks marks = hiddenToo ? self.full(file, master) : self.visible(file);
          System.out.printf(
              "%s: %s of %s points%s%n",
              file,
              Text.points(marks.score()),
              Text.points(marks.points()),
              hiddenToo ? "" : " on the visible checks");
          marks.tests().forEach(test -> print(test, 2));
          marks.flags().forEach(flag -> System.out.print(flag.indent(2)));
          marks.holds().forEach(hold -> System.out.print(("For review: " + hold).indent(2)));
          allPassed &= marks.isFull() && marks.holds().isEmpty();
        }
      } catch (IOException e) {
        System.err.println("kindling: " + e.getMessage());
        allPassed = false;
      }
    }
    if (checked == 0 && allPassed) {
      throw new IOException("There is no exercise to check in " + work + ".");
    }
    return allPassed ? 0 : 1;
  }

  private static void print(Mark mark, int indent) {
    String line =
        "%s: %s, %s of %s"
            .formatted(
                mark.name(),
                mark.status().label(),
                Text.points(mark.score()),
                Text.points(mark.points()));
    System.out.print(line.indent(indent));
    if (mark.status() != Status.NOT_ATTEMPTED) {
      System.out.print(mark.detail().indent(indent + 4));
      mark.checks().stream()
          .filter(check -> check.status() != Status.PASSED)
          .forEach(check -> print(check, indent + 2));
    }
  }
}
