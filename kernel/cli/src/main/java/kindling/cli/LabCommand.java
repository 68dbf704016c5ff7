package kindling.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code kindling lab}. */
@Command(
    name = "lab",
    description = "Copies the course to a work folder and opens JupyterLab there.",
    footer = "A file that you have changed is never replaced. Delete it to get a fresh copy.")
final class LabCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "The work folder (~/kindling-course).")
  private Path folder = Installation.userHome().resolve("kindling-course");

  @Option(
      names = "--course",
      paramLabel = "DIR",
      description = "Copy this course, not Kindling's own.")
  private Path course = Installation.running().course();

  @Option(names = "--no-browser", description = "Only print JupyterLab's address.")
  private boolean noBrowser;

  @Option(names = "--port", description = "JupyterLab's port.")
  private @Nullable Integer port;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!Files.isDirectory(course)) {
      throw new IOException("The course " + course + " is not a folder.");
    }
    List<String> command = new ArrayList<>(List.of(jupyterLab().toString()));
    WorkFolder.Update update = WorkFolder.update(course, folder);
    System.out.printf(
        "Your work is in %s (%d files copied).%n", folder.toAbsolutePath(), update.copied().size());
    update
        .kept()
        .forEach(
            name ->
                System.out.println("Kept your " + name + ", though the course has a newer one."));

    command.add("--MappingKernelManager.default_kernel_name=kindling");
    if (noBrowser) {
      command.add("--no-browser");
    }
    if (port != null) {
      command.add("--port=" + port);
    }
    if (System.getProperty("user.name").equals("root")) {
      command.add("--allow-root");
    }
    Process lab = new ProcessBuilder(command).directory(folder.toFile()).inheritIO().start();
    // Ctrl+C ends this JVM at once. JupyterLab alone would wait for a confirmation.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(lab)));
    return lab.waitFor();
  }

  private static void stop(Process lab) {
    lab.destroy();
    lab.onExit().join();
  }

  private static Path jupyterLab() throws IOException {
    Stream<Path> onPath =
        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
            .map(directory -> Path.of(directory, "jupyter-lab").toAbsolutePath());
    return Stream.concat(onPath, Stream.of(Installation.running().privateJupyterLab()))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () -> new IOException("JupyterLab is not on PATH. Run install.sh again to get one."));
  }
}
