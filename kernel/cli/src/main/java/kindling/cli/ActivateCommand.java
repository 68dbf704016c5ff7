package kindling.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;
import picocli.CommandLine.Command;

/** The installer's last step: makes this release the one in use, and removes the others. */
@Command(name = "activate", hidden = true)
final class ActivateCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    Installation installation = Installation.running();
    Path launcher = new Installation(installation.current()).launcher();
    Map<String, Object> spec =
        Map.of(
            "argv", List.of(launcher.toString(), "kernel", "{connection_file}"),
            "display_name", "Java (Spark)",
            "language", "java",
            // A signal would end the JVM.
            "interrupt_mode", "message");
    Path kernel = Files.createDirectories(jupyterData().resolve("kernels/kindling"));
    String json = new GsonBuilder().setPrettyPrinting().create().toJson(new TreeMap<>(spec));
    Files.writeString(kernel.resolve("kernel.json"), json + "\n");
    link(Installation.userHome().resolve(".local/bin/kindling"), launcher);
    link(installation.current(), installation.release().getFileName());
    try (DirectoryStream<Path> releases =
        Files.newDirectoryStream(installation.release().getParent(), "release.*")) {
      for (Path release : releases) {
        if (!release.equals(installation.release())) {
          PathUtils.deleteDirectory(release);
        }
      }
    }
    return 0;
  }

  /** The user's Jupyter folder, by Jupyter's own rules. */
  private static Path jupyterData() {
    String chosen = System.getenv("JUPYTER_DATA_DIR");
    if (StringUtils.isNotEmpty(chosen)) {
      return Path.of(chosen);
    }
    if (SystemUtils.IS_OS_MAC) {
      return Installation.userHome().resolve("Library/Jupyter");
    }
    String data = StringUtils.defaultIfEmpty(System.getenv("XDG_DATA_HOME"), ".local/share");
    return Installation.userHome().resolve(data).resolve("jupyter");
  }

  private static void link(Path link, Path target) throws IOException {
    Path fresh =
        Files.createDirectories(link.getParent()).resolve("." + link.getFileName() + ".new");
    Files.deleteIfExists(fresh);
    Files.move(Files.createSymbolicLink(fresh, target), link, ATOMIC_MOVE);
  }
}
