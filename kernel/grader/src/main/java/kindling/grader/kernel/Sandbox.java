package kindling.grader.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kindling.grader.files.Atomic;
import kindling.grader.files.Programs;
import kindling.grader.master.DataFolder;
import org.apache.commons.lang3.SystemUtils;
import org.jspecify.annotations.Nullable;

/**
 * Bubblewrap's arguments for a kernel that sees the system's programs, Kindling, and nothing else.
 */
final class Sandbox {
  /** The one folder that a confined kernel can write to. It ends with the kernel. */
  static final String TEMPORARY = "/tmp";

  private static final String WORK = TEMPORARY + "/work";
  private static final List<String> SYSTEM =
      List.of("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64");

  /** The parts of a release that a kernel needs. Its course, with the masters, is not one. */
  private static final List<String> RELEASE = List.of("bin", "conf", "jars", "kernel.jsa");

  /** Hadoop needs the user to have a name, and Spark the host to have an address. */
  private static final Map<String, String> IDENTITY =
      Map.of(
          "passwd", "student:x:1000:1000::/tmp:/bin/sh\n",
          "group", "student:x:1000:\n",
          "hosts", "127.0.0.1 localhost\n");

  private final List<String> arguments = new ArrayList<>();

  /**
   * Fails, before any notebook has run, if this machine cannot confine a process.
   *
   * @param stage an empty folder for files that the sandbox shows
   * @param secrets what must stay out of sight even if it lies among the system's folders
   */
  Sandbox(Path release, Path stage, @Nullable DataFolder data, List<Path> secrets)
      throws IOException, InterruptedException {
    add(
        bubblewrap().toString(),
        "--unshare-all",
        "--unshare-user",
        "--disable-userns",
        "--die-with-parent",
        "--new-session");
    add("--cap-drop", "ALL", "--uid", "1000", "--gid", "1000", "--hostname", "localhost");
    add(
        "--proc",
        "/proc",
        "--dev",
        "/dev",
        "--size",
        String.valueOf((long) Limits.DISK_MB << 20),
        "--tmpfs",
        TEMPORARY);
    List<String> readOnly = new ArrayList<>(List.of("/dev", "/"));
    showSystem();
    for (Path secret : secrets) {
      Path real = secret.toRealPath();
      if (data != null && real.startsWith(data.path())) {
        throw new IOException(
            "%s is inside %s, which every submission can read. Move it."
                .formatted(secret, data.path()));
      }
      if (SYSTEM.stream().anyMatch(real::startsWith)) {
        hide(real, readOnly);
      }
    }
    show(Path.of(System.getProperty("java.home")));
    RELEASE.forEach(name -> show(release.resolve(name)));
    for (Map.Entry<String, String> file : IDENTITY.entrySet()) {
      Atomic.write(stage.resolve(file.getKey()), file.getValue());
      add("--ro-bind", stage.resolve(file.getKey()).toString(), "/etc/" + file.getKey());
    }
    show(stage);
    add("--dir", WORK, "--chdir", WORK);
    if (data != null) {
      add("--ro-bind", data.path().toString(), WORK + "/data");
      for (Path leftOut : data.leftOut()) {
        Path real = data.path().resolve(leftOut);
        if (Files.isDirectory(real) && real.toRealPath().equals(real)) {
          add("--tmpfs", WORK + "/data/" + leftOut, "--remount-ro", WORK + "/data/" + leftOut);
        }
      }
    }
    readOnly.forEach(folder -> add("--remount-ro", folder));
    probe();
  }

  private void showSystem() throws IOException {
    for (String name : SYSTEM) {
      if (Files.isSymbolicLink(Path.of(name))) {
        add("--symlink", Files.readSymbolicLink(Path.of(name)).toString(), name);
      } else {
        show(Path.of(name));
      }
    }
    // A distribution's JDK keeps its settings here, and charts need fonts.
    try (DirectoryStream<Path> settings =
        Files.newDirectoryStream(
            Path.of("/etc"), "{java*,.java,crypto-policies,alternatives,fonts,ld.so.cache}")) {
      settings.forEach(this::show);
    }
  }

  private void hide(Path secret, List<String> readOnly) {
    if (readOnly.stream().skip(2).anyMatch(secret::startsWith)) {
      return;
    }
    if (Files.isDirectory(secret)) {
      add("--tmpfs", secret.toString());
      readOnly.removeIf(inner -> Path.of(inner).startsWith(secret));
      readOnly.add(secret.toString());
    } else {
      add("--ro-bind", "/dev/null", secret.toString());
    }
  }

  private void show(Path path) {
    add("--ro-bind-try", path.toString(), path.toString());
  }

  private void add(String... more) {
    arguments.addAll(List.of(more));
  }

  /** The command that runs another inside. */
  List<String> around(List<String> command) {
    return Stream.of(arguments, List.of("--"), command).flatMap(List::stream).toList();
  }

  private static Path bubblewrap() throws IOException {
    if (!SystemUtils.IS_OS_LINUX) {
      throw unavailable(
          "bubblewrap needs Linux, and this is " + SystemUtils.OS_NAME,
          "Grade on a Linux machine or virtual machine");
    }
    return Programs.onPath("bwrap")
        .orElseThrow(
            () ->
                unavailable(
                    "bubblewrap is not installed",
                    "Install it (sudo apt install bubblewrap, or sudo dnf install bubblewrap)"));
  }

  private void probe() throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(around(List.of("/bin/sh", "-c", ":"))).redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.waitFor() == 0) {
      return;
    }
    throw said.contains("Unknown option")
        ? unavailable("bubblewrap is too old (" + said + ")", "Install version 0.8 or newer")
        : unavailable(
            "the system blocks bubblewrap (" + said + ")",
            "Allow unprivileged user namespaces: on Ubuntu, install the AppArmor profile bwrap-userns-restrict "
                + "from the package apparmor-profiles; in a container, grade on its host");
  }

  private static IOException unavailable(String cause, String remedy) {
    return new IOException(
        """
        Submissions cannot be confined, as %s. Nothing has been run.
        %s. Or pass --trust-submissions, which lets their code do all that you can."""
            .formatted(cause, remedy));
  }
}
