package kindling.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.concurrent.Callable;
import kindling.grader.files.Cell;
import kindling.grader.files.Programs;
import kindling.grader.kernel.Kernel;
import kindling.grader.kernel.Launcher;
import kindling.grader.kernel.Reply;
import kindling.grader.kernel.Step;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine.Command;

/** {@code kindling doctor}. */
@Command(
    name = "doctor",
    description = "Checks the set-up, and says how to mend it.",
    footer =
        "It exits with 1 if notebooks cannot run. A note marks something that they can do without.")
final class DoctorCommand implements Callable<Integer> {
  private static final long ROOM_BYTES = 1L << 30;
  private static final int KERNEL_SECONDS = 120;
  private static final String TRIAL =
      """
      assertEquals(3, spark.range(3).count());
      System.out.print(System.getProperty("kindling.note", ""));
      "Spark %s on %s, with a heap of %,d MB"
          .formatted(spark.version(), sc.master(), Runtime.getRuntime().maxMemory() >> 20)""";

  /** What a check found, unless it is a fault, which it throws. */
  private record Finding(String grade, String text) {
    static Finding ok(Object text) {
      return new Finding("ok", text.toString());
    }

    static Finding note(String text) {
      return new Finding("note", text);
    }
  }

  private interface Check {
    Finding run() throws IOException, InterruptedException;
  }

  private final Installation installation = Installation.running();
  private final Path temporary =
      Path.of(StringUtils.defaultIfEmpty(System.getenv("TMPDIR"), "/tmp"));
  private boolean healthy = true;

  @Override
  public Integer call() throws InterruptedException {
    report("Install", this::install);
    report("Command", this::command);
    report("JDK", this::jdk);
    report("Start-up", this::classDataArchive);
    report("JupyterLab", this::jupyterLab);
    report("Kernel spec", this::kernelSpec);
    report("Temporary", this::temporaryFolder);
    report("Kernel", this::kernel);
    report("Grading", this::sandbox);
    System.out.println(healthy ? "Kindling works." : "Mend each FAULT, from the top.");
    return healthy ? 0 : 1;
  }

  private void report(String subject, Check check) throws InterruptedException {
    Finding finding;
    try {
      finding = check.run();
    } catch (IOException e) {
      healthy = false;
      finding = new Finding("FAULT", Main.describe(e));
    }
    System.out.printf("%-6s%-13s%s%n", finding.grade, subject, finding.text.indent(19).strip());
  }

  private Finding install() throws IOException {
    if (!Files.exists(installation.current())) {
      throw new IOException(
          "This copy is not installed. Run \"%s/install.sh\".".formatted(installation.release()));
    }
    Path log = installation.release().resolveSibling("install.log");
    if (Files.exists(log)) {
      return Finding.note(
          "The last install failed or was interrupted, so this earlier one is in use. See %s, and install again."
              .formatted(log));
    }
    return installation
        .closedToOthers()
        .map(Finding::note)
        .orElse(Finding.ok(installation.current()));
  }

  private Finding command() throws IOException {
    Path link = installation.command();
    if (!Files.exists(link)) {
      return Finding.note(link + " has gone. " + installation.installAgain());
    }
    Optional<Path> found = Programs.onPath("kindling");
    if (found.isPresent() && Files.isSameFile(found.get(), link)) {
      return Finding.ok(found.get());
    }
    return Finding.note(
        "%s. Add this to your shell's profile:%nexport PATH=\"%s:$PATH\""
            .formatted(
                found.map(other -> other + " comes first on PATH").orElse("It is not on PATH"),
                link.getParent()));
  }

  private Finding jdk() throws IOException {
    String home = System.getProperty("java.home");
    String installed = installation.recorded("conf/java-home");
    String found = Runtime.version() + " in " + home;
    return installed.isEmpty() || installed.equals(home)
        ? Finding.ok(found)
        : Finding.note(
            "%s has gone or is closed to you, so Kindling uses %s.".formatted(installed, found));
  }

  private Finding classDataArchive() throws IOException {
    String cure = ", so kernels start more slowly. " + installation.installAgain();
    if (!Files.exists(installation.release().resolve("kernel.jsa"))) {
      return Finding.note("There is no class data archive" + cure);
    }
    String madeBy = installation.recorded("java-version");
    return madeBy.equals(Runtime.version().toString())
        ? Finding.ok("The class data archive is this JDK's")
        : Finding.note("The class data archive is stale, as JDK " + madeBy + " made it" + cure);
  }

  private Finding jupyterLab() throws IOException, InterruptedException {
    Path lab = installation.jupyterLab();
    Optional<String> version = output(lab.toString(), "--version");
    if (version.isEmpty()) {
      throw new IOException(
          lab
              + " does not run, as happens after Python is upgraded. "
              + installation.installAgain());
    }
    return Finding.ok(version.get() + " at " + lab);
  }

  private Finding kernelSpec() throws IOException, InterruptedException {
    Path spec = installation.kernelSpec();
    if (!Files.isReadable(spec)) {
      throw new IOException(spec + " is missing. " + installation.installAgain());
    }
    Path lister = installation.jupyterLab().toRealPath().resolveSibling("jupyter-kernelspec");
    Optional<String> listed = output(lister.toString(), "list", "--json");
    if (listed.isEmpty()) {
      return Finding.note("Jupyter could not be asked whether it finds " + spec + ".");
    }
    JsonObject all = JsonParser.parseString(listed.get()).getAsJsonObject();
    if (!(all.getAsJsonObject("kernelspecs").get("kindling") instanceof JsonObject found)) {
      return Finding.note(
          "Only `kindling lab` finds the kernel. For any other Jupyter:%nexport JUPYTER_PATH=\"%s\""
              .formatted(installation.jupyterData()));
    }
    Path chosen = Path.of(found.get("resource_dir").getAsString());
    return Files.isSameFile(chosen.resolve("kernel.json"), spec)
        ? Finding.ok(chosen)
        : Finding.note(
            "Except under `kindling lab`, Jupyter prefers %s, of another install. Uninstall that, or delete the folder."
                .formatted(chosen));
  }

  private Finding temporaryFolder() throws IOException {
    String cure = ". Set TMPDIR to another folder.";
    if (!Files.isDirectory(temporary) || !Files.isWritable(temporary)) {
      throw new IOException("You cannot write to " + temporary + cure);
    }
    var runnable =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
    Path probe = Files.createTempFile(temporary, "kindling-doctor", "", runnable);
    boolean allowsCode = Files.isExecutable(probe);
    Files.delete(probe);
    if (!allowsCode) {
      throw new IOException(
          temporary + " is mounted noexec, so Spark cannot load its compression libraries" + cure);
    }
    long room = Files.getFileStore(temporary).getUsableSpace();
    String found = temporary + " has " + FileUtils.byteCountToDisplaySize(room) + " free";
    return room >= ROOM_BYTES
        ? Finding.ok(found)
        : Finding.note(found + ", which is little for shuffle files" + cure);
  }

  private Finding kernel() throws IOException, InterruptedException {
    try (Kernel kernel = Launcher.ownKernel(installation.release(), Path.of("doctor.ipynb"))) {
      Reply reply = kernel.run(Step.plain("doctor", TRIAL), KERNEL_SECONDS);
      if (reply.end() != Reply.End.FINISHED) {
        throw new IOException(
            "A Spark job did not run.\n%s\n%s"
                .formatted(
                    reply.end().leavesKernel()
                        ? reply.problem()
                        : StringUtils.defaultIfEmpty(kernel.console(), reply.problem()),
                    kernelCure()));
      }
      JsonObject result = reply.output("execute_result").orElseThrow().getAsJsonObject("data");
      return reply
          .output("stream")
          .map(note -> Finding.note(Cell.text(note.get("text"))))
          .orElse(Finding.ok(StringUtils.strip(Cell.text(result.get("text/plain")), "\"")));
    }
  }

  private static String kernelCure() {
    var settings =
        System.getenv().keySet().stream()
            .filter(name -> name.matches("KINDLING_.*|SPARK_CONF_DIR|.*JAVA_(TOOL_)?OPTIONS"))
            .sorted()
            .toList();
    return settings.isEmpty()
        ? "If nothing above explains it, install again from the checkout or the archive."
        : "Mend or unset what you have set: " + String.join(", ", settings) + ".";
  }

  private Finding sandbox() throws IOException, InterruptedException {
    if (!Files.isWritable(temporary)) {
      return Finding.note("It needs the temporary folder too.");
    }
    Path stage = Files.createTempDirectory(temporary, "kindling-doctor").toRealPath();
    try {
      Launcher.trySandbox(installation.release(), stage);
      return Finding.ok("Submissions can be confined");
    } catch (IOException e) {
      return Finding.note("Only `kindling grade` needs this. " + e.getMessage());
    } finally {
      FileUtils.deleteDirectory(stage.toFile());
    }
  }

  /** What a program prints, if it runs and succeeds. */
  private static Optional<String> output(String... command) throws InterruptedException {
    try {
      Process process =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
      String text = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      return process.waitFor() == 0 ? Optional.of(text) : Optional.empty();
    } catch (IOException cannotStart) {
      return Optional.empty();
    }
  }
}
