package kindling.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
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
    Installation installation = Installation.running();
    List<String> command = new ArrayList<>(List.of(installation.jupyterLab().toString()));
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
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile()).inheritIO();
    // Jupyter does not look under every prefix by itself.
    builder
        .environment()
        .merge(
            "JUPYTER_PATH",
            installation.jupyterData().toString(),
            (others, ours) -> ours + File.pathSeparator + others);
    // The exercises send students to a terminal to run `kindling check`.
    builder
        .environment()
        .merge(
            "PATH",
            String.valueOf(installation.command().getParent()),
            (others, ours) -> ours + File.pathSeparator + others);
    Process lab = builder.start();
    // Ctrl+C ends this JVM at once. JupyterLab alone would wait for a confirmation.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(lab)));
    return lab.waitFor();
  }

  private static void stop(Process lab) {
    lab.destroy();
    lab.onExit().join();
  }
}
