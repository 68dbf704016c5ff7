package kindling.jupyter;

import io.github.spencerpark.jupyter.kernel.KernelConnectionProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import kindling.jupyter.protocol.Connection;
import kindling.jupyter.protocol.Kernel;
import kindling.jupyter.protocol.Output;
import kindling.jupyter.spark.SparkService;
import kindling.repl.Repl;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** The kernel's process. {@code kindling kernel CONNECTION_FILE} starts it. */
public final class KernelMain {
  /** Jupyter sends SIGTERM 2.5 seconds after it asks a kernel to shut down. */
  private static final long SPARK_STOP_MILLIS = 1500;

  private final Scratch scratch;
  private final SparkService spark;

  private KernelMain(Scratch scratch, SparkService spark) {
    this.scratch = scratch;
    this.spark = spark;
  }

  /** Takes the connection file's path. */
  public static void main(String[] arguments) {
    ReleaseLock.hold();
    Scratch scratch =
        new Scratch(
            Path.of(System.getProperty("kindling.scratch")),
            Path.of(System.getProperty("kindling.log")));
    System.setProperty("log4j2.configurationFile", "kindling/jupyter/log4j2.properties");
    Repl.Loader loader = new Repl.Loader(scratch.classes());
    KernelMain process = new KernelMain(scratch, new SparkService(scratch, loader));
    Runtime.getRuntime().addShutdownHook(new Thread(process::cleanUp));
    try {
      if (arguments[0].equals(Training.OPTION)) {
        Training.run(process.serve(Training.connection(), loader));
        process.exit(0);
      }
      if (arguments[0].equals(Pipe.OPTION)) {
        process.servePipe(loader);
        process.exit(0);
      }
      process.serve(
          KernelConnectionProperties.parse(Files.readString(Path.of(arguments[0]))), loader);
    } catch (Exception e) {
      // System.err may already be the notebook's, which sends this thread's text to the console.
      System.err.println("Kindling could not start its kernel: " + e);
      process.exit(1);
    }
    process.exitWithParent();
  }

  private void prepare() throws IOException {
    scratch.claim();
    LogManager.getLogManager().reset();
    Logger.getLogger("").setLevel(Level.WARNING);
    SLF4JBridgeHandler.install();
  }

  private void servePipe(Repl.Loader loader) throws IOException {
    prepare();
    Pipe pipe = new Pipe();
    Output output = new Output(pipe::publish);
    pipe.serve(new JavaInterpreter(loader, spark, output, scratch), output);
  }

  private JavaInterpreter serve(KernelConnectionProperties properties, Repl.Loader loader)
      throws IOException, GeneralSecurityException {
    prepare();
    Connection connection = new Connection(properties);
    Output output = new Output(connection);
    JavaInterpreter interpreter = new JavaInterpreter(loader, spark, output, scratch);
    interpreter.showProgress();
    int others = scratch.sweep();
    if (others > 0) {
      Memory.shortage(others, Memory.total(), Memory.available())
          .ifPresent(interpreter::noteInNextCell);
    }
    Optional.ofNullable(System.getProperty("kindling.note")).ifPresent(interpreter::noteInNextCell);
    new Kernel(connection, output, interpreter, () -> exit(0)).serve();
    return interpreter;
  }

  /** A kernel whose server was killed would otherwise hold its memory until the next reboot. */
  private void exitWithParent() {
    if (System.getenv("JPY_PARENT_PID") == null) {
      return;
    }
    Optional<ProcessHandle> parent =
        ProcessHandle.of(Long.parseLong(System.getenv("JPY_PARENT_PID")));
    // From the launch script, as the server may have gone while this JVM was starting.
    long launcher = Long.getLong("kindling.launcher");
    // In another process namespace the server's id means nothing, and only the launcher counts.
    while (true) {
      LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
      try {
        if (!parent.map(ProcessHandle::isAlive).orElse(true)
            || ProcessHandle.current().parent().map(ProcessHandle::pid).orElse(launcher)
                != launcher) {
          exit(0);
        }
      } catch (OutOfMemoryError heapIsFull) {
        // Look again in a second.
      }
    }
  }

  /** Halts, as other shutdown hooks can wait without end for a running cell. */
  private void exit(int status) {
    try {
      cleanUp();
    } finally {
      Runtime.getRuntime().halt(status);
    }
  }

  private void cleanUp() {
    Thread stopping = new Thread(spark::stop, "spark-stop");
    stopping.start();
    try {
      stopping.join(SPARK_STOP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    scratch.delete();
  }
}
