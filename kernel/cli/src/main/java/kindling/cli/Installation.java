package kindling.cli;

import java.nio.file.Path;

/**
 * Where the running copy of Kindling is.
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

  Path launcher() {
    return release.resolve("bin/kindling");
  }

  /** Holds notebooks, exercises and solutions. */
  Path course() {
    return release.resolve("course");
  }

  /** The link to the release in use, which outlasts upgrades. */
  Path current() {
    return release.resolveSibling("current");
  }

  /** The JupyterLab that the installer makes when there is none on PATH. */
  Path privateJupyterLab() {
    return release.resolveSibling("python/bin/jupyter-lab");
  }
}
