package kindling.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import kindling.grader.Execution;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code kindling run}. */
@Command(
    name = "run",
    description = "Runs a notebook with no browser, until a cell fails.",
    footer = "A cell with the tag raises-exception may fail.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class RunCommand implements Callable<Integer> {
  @Parameters(paramLabel = "NB", description = "The notebook. It runs in its own folder.")
  private Path notebook;

  @Option(
      names = "--out",
      paramLabel = "NB",
      description = "Save the notebook here, with its outputs.")
  private @Nullable Path out;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Execution execution = Execution.of(notebook, Installation.running().release());
    if (out != null) {
      execution.notebook().write(out);
    }
    execution.failures().forEach(System.err::println);
    if (!execution.failures().isEmpty()) {
      return 1;
    }
    System.out.printf("%s ran to its end. Code cells: %d.%n", notebook, execution.cellsRun());
    return 0;
  }
}
