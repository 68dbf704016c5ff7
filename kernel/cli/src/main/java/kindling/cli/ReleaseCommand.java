package kindling.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import kindling.grader.Release;
import kindling.grader.files.Notebook;
import kindling.grader.files.Text;
import kindling.grader.kernel.Limits;
import kindling.grader.master.Master;
import kindling.grader.report.Gradescope;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code kindling release}. */
@Command(
    name = "release",
    description = "Makes student copies from masters.",
    footer =
        "Nothing is written unless every master earns full marks and every untouched copy none.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class ReleaseCommand implements Callable<Integer> {
  @Parameters(paramLabel = "MASTERS", description = "A master, or a folder of them.")
  private Path source;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "The folder for students.")
  private Path out;

  @Option(
      names = "--gradescope",
      paramLabel = "ZIP",
      description = "Also write an autograder bundle for Gradescope.")
  private @Nullable Path bundle;

  @Option(
      names = "--stop-after",
      paramLabel = "SECONDS",
      description = "When the bundle stops running cells and reports (${DEFAULT-VALUE}).")
  private int stopAfter = Gradescope.SECONDS;

  @Mixin private LimitOptions options;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Limits limits = options.limits();
    Path installation = Installation.running().release();
    List<Master> masters = masters();
    List<Release> releases = new ArrayList<>();
    for (Master master : masters) {
      System.out.printf("Trying %s and its student copy.%n", master.file());
      releases.add(Release.of(master, installation, limits));
    }
    for (Release release : releases) {
      System.out.printf(
          "Wrote %s (%s points).%n", release.write(out), Text.points(release.master().points()));
      release.summary().forEach(line -> System.out.println("  " + line));
    }
    if (bundle != null) {
      Gradescope.bundle(
          masters.get(0),
          installation,
          "--timeout %s --memory %s --stop-after %s"
              .formatted(limits.seconds(), limits.heapMb(), stopAfter),
          bundle);
      System.out.printf("Wrote %s. It holds the master, so keep it from students.%n", bundle);
    }
    return 0;
  }

  private List<Master> masters() throws IOException {
    List<Master> masters = new ArrayList<>();
    for (Path file : Notebook.in(source)) {
      Master master = Master.read(file);
      Release.requireSafe(master, out);
      masters.add(master);
    }
    if (masters.isEmpty()) {
      throw new IOException("There is no notebook in " + source + ".");
    }
    if (bundle != null
        && (masters.size() > 1
            || bundle.toAbsolutePath().normalize().startsWith(out.toAbsolutePath().normalize()))) {
      throw new IOException(
          "--gradescope takes one master, and a zip outside the students' folder.");
    }
    return masters;
  }
}
