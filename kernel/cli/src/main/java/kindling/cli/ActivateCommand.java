package kindling.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import kindling.grader.files.Atomic;
import kindling.jupyter.ReleaseLock;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;

/** The installer's last step: makes this release the one in use, and removes the unused ones. */
@Command(name = "activate", hidden = true)
final class ActivateCommand implements Callable<Integer> {
  private final Installation installation = Installation.running();

  @Override
  public Integer call() throws IOException {
    Path release = installation.release();
    Files.writeString(release.resolve("java-version"), Runtime.version() + "\n");
    registerKernel();
    link(installation.command(), installation.launcher());
    installation.closedToOthers().ifPresent(System.out::println);
    // Only this replaces an earlier install, so nothing after it may fail.
    link(installation.current(), release.getFileName());
    try {
      removeUnused();
    } catch (IOException e) {
      System.out.println("An earlier release could not be removed: " + e);
    }
    return 0;
  }

  private void registerKernel() throws IOException {
    Map<String, Object> spec =
        Map.of(
            "argv", List.of(installation.launcher().toString(), "kernel", "{connection_file}"),
            "display_name", "Java (Spark)",
            "language", "java",
            // A signal would end the JVM.
            "interrupt_mode", "message");
    String json = new GsonBuilder().setPrettyPrinting().create().toJson(new TreeMap<>(spec));
    Path file = installation.kernelSpec();
    Atomic.write(file, json + "\n");
    // For `install.sh --uninstall`.
    link(
        installation.release().resolveSibling("kernelspec"),
        Objects.requireNonNull(file.getParent()));
  }

  private void removeUnused() throws IOException {
    for (Path other : installation.releases()) {
      // Another installer may have moved `current` on.
      if (other.equals(installation.release()) || Files.isSameFile(other, installation.current())) {
        continue;
      }
      if (ReleaseLock.isHeld(other)) {
        System.out.println(
            "Running kernels keep the earlier release until they restart. The next install removes it.");
      } else {
        PathUtils.deleteDirectory(other);
      }
    }
  }

  private static void link(Path link, Path target) throws IOException {
    Path fresh = link.resolveSibling("." + link.getFileName() + ".new");
    Files.deleteIfExists(fresh);
    Files.move(Files.createSymbolicLink(fresh, target), link, ATOMIC_MOVE);
  }
}
