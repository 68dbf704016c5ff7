package kindling.cli;

import kindling.grader.kernel.Limits;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The limits that release, grade and check share, so that all three give the same marks. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class LimitOptions {
  /** Spark refuses to start on less. */
  private static final int LEAST_MB = 512;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "The time limit of each cell (60).")
  private int seconds = 60;

  @Option(names = "--memory", paramLabel = "MB", description = "The heap of each kernel (1024).")
  private int megabytes = 1024;

  Limits limits() {
    if (seconds < 1 || megabytes < LEAST_MB) {
      throw new ParameterException(
          command.commandLine(),
          "--timeout must be at least 1, and --memory at least " + LEAST_MB + ".");
    }
    return new Limits(seconds, megabytes);
  }
}
