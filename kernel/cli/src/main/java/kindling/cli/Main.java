package kindling.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import kindling.jupyter.ReleaseLock;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code kindling} command. */
@Command(
    name = "kindling",
    description = "Java notebooks with Spark: lessons, exercises and grading.",
    versionProvider = Main.Version.class,
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    subcommands = {
      LabCommand.class,
      RunCommand.class,
      CheckCommand.class,
      ReleaseCommand.class,
      GradeCommand.class,
      DoctorCommand.class,
      ActivateCommand.class,
      IdleCommand.class
    })
public final class Main {
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Kindling " + Main.class.getPackage().getImplementationVersion()};
    }
  }

  private Main() {}

  /** Exits with 0 on success, 1 on failure and 2 on a mistake in the arguments. */
  public static void main(String[] arguments) {
    ReleaseLock.hold();
    CommandLine command = new CommandLine(new Main()).setExpandAtFiles(false);
    System.exit(command.setExecutionExceptionHandler(Main::report).execute(arguments));
  }

  private static int report(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    Throwable cause = failure instanceof UncheckedIOException ? failure.getCause() : failure;
    if (!(cause instanceof IOException problem)) {
      throw failure;
    }
    command.getErr().println("kindling: " + describe(problem));
    return 1;
  }

  static String describe(IOException problem) {
    if (problem instanceof NoSuchFileException absent && absent.getReason() == null) {
      return "There is no " + absent.getFile() + ".";
    }
    // These have only a path for a message.
    boolean terse = problem instanceof FileSystemException file && file.getReason() == null;
    String kind = problem.getClass().getSimpleName().replace("Exception", "");
    return problem.getMessage() + (terse ? ": " + kind : "");
  }
}
