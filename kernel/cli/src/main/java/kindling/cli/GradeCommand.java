package kindling.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import kindling.grader.Grading;
import kindling.grader.course.LmsSheet;
import kindling.grader.course.Roster;
import kindling.grader.kernel.Limits;
import kindling.grader.master.Master;
import kindling.grader.report.Grade;
import kindling.grader.report.Grade.Standing;
import kindling.grader.report.Gradescope;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code kindling grade}. */
@Command(
    name = "grade",
    description = "Grades submissions against a master.",
    footer = "Run it again to resume, to regrade, or to count the marks that you put in marks.csv.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class GradeCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "SUBMISSIONS",
      description = "A notebook, a folder, or a zip from Canvas or Moodle.")
  private Path submissions;

  @Option(
      names = "--master",
      required = true,
      paramLabel = "NB",
      description = "The exercise's master.")
  private Path masterFile;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "The folder for results.")
  private Path out;

  @Option(
      names = "--roster",
      paramLabel = "CSV",
      description = "The class list, to mark who is missing.")
  private @Nullable Path roster;

  @Option(
      names = "--sheet",
      paramLabel = "CSV",
      description = "Your Canvas or Moodle sheet, to fill in as upload.csv.")
  private @Nullable Path sheet;

  @Option(
      names = "--column",
      paramLabel = "TITLE",
      description = "The sheet's column for these grades.")
  private @Nullable String column;

  @Option(
      names = "--gradescope",
      paramLabel = "JSON",
      description = "Take all files as one student's, and write Gradescope's results here.")
  private @Nullable Path gradescope;

  @Option(
      names = "--stop-after",
      paramLabel = "SECONDS",
      description =
          "With --gradescope, when to stop running cells and report (" + Gradescope.SECONDS + ").")
  private int stopAfter = Gradescope.SECONDS;

  @Option(
      names = "--jobs",
      paramLabel = "N",
      description = "Submissions at once (as cores and memory allow).")
  private @Nullable Integer jobs;

  @Option(
      names = "--trust-submissions",
      description = "Run submitted code unconfined, with all of your rights.")
  private boolean trusted;

  @Mixin private LimitOptions options;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Limits limits = options.limits();
    Master master = Master.read(masterFile);
    Grading grading =
        new Grading(
            Installation.running().release(),
            submissions,
            master,
            out,
            limits,
            Math.max(1, jobs != null ? jobs : limits.kernelsThatFit()),
            !trusted,
            roster == null ? null : Roster.read(roster),
            sheet == null ? null : LmsSheet.read(sheet, column, master.name()),
            gradescope,
            gradescope == null ? Instant.MAX : Instant.now().plusSeconds(stopAfter),
            System.out);
    List<Grade> grades = grading.run();
    return grades.stream().anyMatch(grade -> grade.standing() == Standing.NEEDS_ATTENTION) ? 1 : 0;
  }
}
