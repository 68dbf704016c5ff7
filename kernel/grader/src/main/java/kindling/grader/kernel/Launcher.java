package kindling.grader.kernel;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kindling.grader.kernel.Reply.End;
import kindling.grader.master.DataFolder;
import kindling.grader.master.Master;
import kindling.repl.Reference;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Runs notebooks of one exercise, each in fresh kernels that have its data and libraries. */
public final class Launcher implements AutoCloseable {
  private static final int START_SECONDS = 300;

  /**
   * Two processors give the same partitions on every machine. C1 alone and the serial collector use
   * the least time on a short run.
   */
  private static final String JAVA_OPTIONS =
      "-XX:TieredStopAtLevel=1 -XX:ActiveProcessorCount=2 -XX:+ExitOnOutOfMemoryError -XX:-CreateCoredumpOnCrash"
          + " -XX:-UseG1GC -XX:+UseSerialGC -XX:MaxNewSize=128m"
          + " -Dspark.ui.enabled=false -Duser.timezone="
          + ZoneId.systemDefault().getId();

  private final Path release;
  private final Limits limits;
  private final Path temporary;
  private final @Nullable DataFolder data;
  private final @Nullable Sandbox sandbox;
  private final Libraries libraries;
  private volatile boolean closed;
  private volatile Instant deadline = Instant.MAX;

  /**
   * Gets ready: {@code new Launcher(release, master, limits, List.of(submissions))}.
   *
   * @param release the installed copy of Kindling
   * @param secrets what kernels must not see; null to run them unconfined
   */
  public Launcher(Path release, Master master, Limits limits, @Nullable List<Path> secrets)
      throws IOException, InterruptedException {
    this.release = release;
    this.limits = limits;
    this.data = master.data();
    Path parent =
        Path.of(System.getenv().getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir")));
    this.temporary = Files.createTempDirectory(parent, "kindling-grader").toRealPath();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close)); // For Ctrl+C.
    try {
      this.sandbox = secrets == null ? null : new Sandbox(release, temporary, data, secrets);
      String code =
          master.code().stream()
              .map(part -> part.cell().source())
              .collect(Collectors.joining("\n"));
      this.libraries =
          Libraries.fetch(release, master.file(), code, temporary.resolve("libraries"));
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /**
   * A kernel as Jupyter would start it, with no limits: {@code Launcher.ownKernel(release,
   * notebook)}.
   */
  public static Kernel ownKernel(Path release, Path notebook) throws IOException {
    File folder = notebook.toAbsolutePath().toFile().getParentFile();
    return new Kernel(new ProcessBuilder(command(release)).directory(folder), null, () -> {});
  }

  /**
   * Fails, and says why, if kernels cannot be confined: {@code Launcher.trySandbox(release,
   * emptyFolder)}.
   */
  public static void trySandbox(Path release, Path stage) throws IOException, InterruptedException {
    new Sandbox(release, stage, null, List.of());
  }

  private static List<String> command(Path release) {
    return List.of(release.resolve("bin/kindling").toString(), "kernel", "--pipe");
  }

  /** Runs no cell past this time: {@code launcher.stopAt(Instant.now().plusSeconds(540))}. */
  public void stopAt(Instant time) {
    deadline = time;
  }

  /**
   * The {@code %maven} libraries that a run leaves out: {@code launcher.missingLibraries(steps)}.
   */
  public List<String> missingLibraries(List<Step> steps) {
    return libraries.missing(steps);
  }

  /**
   * Runs the steps in order: {@code launcher.run(steps)}. After one that the kernel does not
   * outlive, a new kernel replays the others and goes on.
   *
   * @throws IOException if the fault is not one cell's
   */
  public List<Reply> run(List<Step> asWritten) throws IOException, InterruptedException {
    List<Step> steps = libraries.offline(asWritten);
    List<Reply> replies = new ArrayList<>();
    List<Integer> fatal = new ArrayList<>();
    boolean signalled = false;
    while (replies.size() < steps.size() && secondsLeft() > 0) {
      if (fatal.size() == Limits.STOPPED_CELLS) {
        throw new IOException(
            "%d of its cells had to be stopped, so the rest were not run.".formatted(fatal.size()));
      }
      try (Kernel kernel = start()) {
        for (int i = 0; i < steps.size() && secondsLeft() > 0; i++) {
          if (fatal.contains(i)) {
            continue;
          }
          Reply reply = brief(kernel.run(steps.get(i), secondsLeft()));
          if (sandbox != null && filledTheDisk(reply)) {
            reply = reply.endedAs(End.OUT_OF_MEMORY);
          }
          if (reply.end() == End.KILLED && !signalled) {
            // The machine may have run short of memory, which is not the student's doing.
            signalled = true;
            break;
          }
          if (i == replies.size()) {
            replies.add(reply);
          } else {
            // A cell can load other code the second time.
            replies.get(i).references().addAll(reply.references());
          }
          if (!reply.end().leavesKernel()) {
            fatal.add(i);
            break;
          }
        }
      }
    }
    if (closed) {
      throw new IOException(
          "Grading was stopped, and may have taken away files that the notebook needed.");
    }
    while (replies.size() < steps.size()) {
      replies.add(Reply.of(End.NOT_RUN));
    }
    return replies;
  }

  /** Whether runs may have been cut short: {@code launcher.isOutOfTime()}. */
  public boolean isOutOfTime() {
    return secondsLeft() <= 0;
  }

  /** The time that the next cell has. */
  private int secondsLeft() {
    long left = deadline.getEpochSecond() - Instant.now().getEpochSecond();
    return (int) Math.min(limits.seconds(), left);
  }

  /** A sandbox's files are in memory, and once they fill it no later cell can be compiled. */
  private static boolean filledTheDisk(Reply reply) {
    return Stream.concat(
            reply.traceback().stream(), reply.checks().stream().map(Reply.Check::problem))
        .anyMatch(text -> text.contains("No space left on device"));
  }

  /** Marking reads no printed output, so a notebook's worth of it is not kept. */
  private static Reply brief(Reply reply) {
    var kept = reply.output("error").or(() -> reply.output("execute_result")).stream().toList();
    kept.forEach(output -> output.remove("data"));
    List<Reference> references = new ArrayList<>(reply.references());
    return new Reply(
        reply.end(), kept, reply.checks(), reply.unfinished(), reply.effects(), references);
  }

  /** Waits for Spark, so that a failure to start is never charged to a student's cell. */
  private Kernel start() throws IOException, InterruptedException {
    Kernel kernel =
        sandbox == null
            ? startUnconfined()
            : new Kernel(
                configure(sandbox.around(command(release)), Sandbox.TEMPORARY), limits, () -> {});
    boolean started = false;
    try {
      Reply ready = kernel.run(Step.plain("start", "spark.version();"), START_SECONDS);
      started = ready.end() == End.FINISHED;
      if (!started) {
        throw new IOException(
            ("A kernel did not start. " + ready.problem() + "\n" + kernel.console()).strip());
      }
      return kernel;
    } finally {
      if (!started) {
        kernel.close();
      }
    }
  }

  private Kernel startUnconfined() throws IOException {
    Path home = Files.createTempDirectory(temporary, "kernel");
    Path work = Files.createDirectory(home.resolve("work"));
    if (data != null) {
      data.copyTo(work.resolve("data"));
    }
    ProcessBuilder command = configure(command(release), home.toString()).directory(work.toFile());
    return new Kernel(command, limits, () -> FileUtils.deleteQuietly(home.toFile()));
  }

  /** The user's environment may hold secrets, and settings that would change marks. */
  private ProcessBuilder configure(List<String> command, String home) {
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "PATH",
                "/usr/bin:/bin",
                "LANG",
                "C.UTF-8",
                "HOME",
                home,
                "TMPDIR",
                home,
                "JAVA_HOME",
                System.getProperty("java.home"),
                "KINDLING_MEMORY",
                limits.heapMb() + "m",
                "KINDLING_JAVA_OPTIONS",
                JAVA_OPTIONS));
    return builder;
  }

  /** Deletes the temporary files: {@code launcher.close()}. */
  @Override
  public void close() {
    closed = true;
    FileUtils.deleteQuietly(temporary.toFile());
  }
}
