package kindling.cli;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import kindling.grader.files.Programs;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;

/**
 * Where the running copy of Kindling is, and what install.sh recorded in it.
 *
 * @param release the folder with its jars, launcher and course
 */
record Installation(Path release) {
  /** The copy whose launcher started this JVM. */
  static Installation running() {
    return new Installation(Path.of(System.getProperty("kindling.home")));
  }

  static Path userHome() {
    return Path.of(System.getProperty("user.home"));
  }

  /** Holds notebooks, exercises and, but for the students' edition, solutions. */
  Path course() {
    return release.resolve("course");
  }

  /** The link to the release in use, which outlasts upgrades. */
  Path current() {
    return release.resolveSibling("current");
  }

  /** The launcher of whichever release is in use. */
  Path launcher() {
    return current().resolve("bin/kindling");
  }

  /** This release and the others beside it, whether replaced or half installed. */
  List<Path> releases() throws IOException {
    try (DirectoryStream<Path> all =
        Files.newDirectoryStream(release.getParent(), "release.??????")) {
      return StreamSupport.stream(all.spliterator(), false).toList();
    }
  }

  /** A line that the installer wrote to a file of the release, or "". */
  String recorded(String file) throws IOException {
    Path path = release.resolve(file);
    return Files.exists(path) ? StringUtils.chomp(Files.readString(path)) : "";
  }

  /** The prefix of an install for every user. */
  Optional<Path> prefix() throws IOException {
    return Optional.of(recorded("prefix")).filter(text -> !text.isEmpty()).map(Path::of);
  }

  /** The link that users run. */
  Path command() throws IOException {
    return prefix().orElse(userHome().resolve(".local")).resolve("bin/kindling");
  }

  /** The prefix's Jupyter folder, or the user's by Jupyter's own rules. */
  Path jupyterData() throws IOException {
    Optional<Path> prefix = prefix();
    if (prefix.isPresent()) {
      return prefix.get().resolve("share/jupyter");
    }
    String chosen = System.getenv("JUPYTER_DATA_DIR");
    if (StringUtils.isNotEmpty(chosen)) {
      return Path.of(chosen).toAbsolutePath();
    }
    if (SystemUtils.IS_OS_MAC) {
      return userHome().resolve("Library/Jupyter");
    }
    String data = StringUtils.defaultIfEmpty(System.getenv("XDG_DATA_HOME"), ".local/share");
    return userHome().resolve(data).resolve("jupyter");
  }

  Path kernelSpec() throws IOException {
    return jupyterData().resolve("kernels/kindling/kernel.json");
  }

  /** The JupyterLab that the installer found or made. If that has gone, the one on PATH. */
  Path jupyterLab() throws IOException {
    Path link = release.resolve("jupyter-lab");
    if (Files.isExecutable(link)) {
      return Files.readSymbolicLink(link);
    }
    return Programs.onPath("jupyter-lab")
        .orElseThrow(() -> new IOException("JupyterLab has gone. " + installAgain()));
  }

  /** The cure for most damage, which needs neither the checkout nor the archive. */
  String installAgain() {
    String script = '"' + current().resolve("install.sh").toString() + '"';
    return (Files.isWritable(release) ? "Run " : "Ask its owner to run ") + script + ".";
  }

  /** Says which folder, if any, keeps other users from an install that is meant for them all. */
  Optional<String> closedToOthers() throws IOException {
    if (prefix().isEmpty()) {
      return Optional.empty();
    }
    Path lab = jupyterLab();
    List<Path> needed =
        Stream.of(
                release,
                kernelSpec().getParent(),
                Path.of(System.getProperty("java.home")),
                lab,
                lab.resolveSibling("python3"))
            .filter(Files::exists)
            .toList();
    for (Path path : needed) {
      for (Path step = path.toRealPath(); step != null; step = step.getParent()) {
        if (!Files.getPosixFilePermissions(step).contains(PosixFilePermission.OTHERS_EXECUTE)) {
          return Optional.of(
              "Other users cannot reach %s, as %s is closed to them. To share Kindling, install it, its JDK and its Python where they can."
                  .formatted(path, step));
        }
      }
    }
    return Optional.empty();
  }
}
