package kindling.grader.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import kindling.grader.files.Cell;
import kindling.grader.kernel.Reply.Check;
import kindling.grader.kernel.Reply.End;
import kindling.repl.Givens.Effects;
import kindling.repl.Reference;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A kernel's process, started with {@code --pipe} and spoken to over its standard streams. */
public final class Kernel implements AutoCloseable {
  private static final Gson GSON = new Gson();
  private static final int BYTES_A_CELL = 16 << 20;
  private static final int CONSOLE_KEPT = 2000;
  private static final long TICK_MILLIS = 250;
  private static final int EXIT_SECONDS = 10;

  /** The status of a JVM that was told to exit when its heap is full. */
  private static final int HEAP_FULL = 3;

  /** The statuses after SIGHUP, SIGINT, SIGKILL and SIGTERM. */
  private static final Set<Integer> SIGNALLED = Set.of(129, 130, 137, 143);

  /** One line from the kernel that is not an output. Each has one part, but for the last. */
  private record Event(
      @Nullable Reference reference,
      @Nullable String begun,
      @Nullable Check check,
      boolean finished,
      @Nullable Effects effects) {}

  /** A running cell. Only lines that start with its secret id count. */
  private static final class Request {
    final String id = UUID.randomUUID().toString();
    final CompletableFuture<Reply> reply = new CompletableFuture<>();
    private final List<JsonObject> outputs = new ArrayList<>();
    private final List<Check> checks = new ArrayList<>();
    private final List<Reference> references = new ArrayList<>();
    private @Nullable String unfinished;
    private long outputBytes;
    private long eventBytes;

    synchronized void accept(String line) {
      JsonObject json = GSON.fromJson(line, JsonObject.class);
      String type = Cell.text(json.get("output_type"));
      if (type.isEmpty()) {
        // No event may be left out, so a flood of them ends the cell.
        eventBytes += line.length();
        if (eventBytes > 4L * BYTES_A_CELL) {
          reply.complete(soFar(End.OUT_OF_MEMORY, Reply.NO_EFFECTS));
        } else {
          accept(GSON.fromJson(json, Event.class));
        }
        return;
      }
      boolean hadRoom = outputBytes <= BYTES_A_CELL;
      outputBytes += line.length();
      if (outputBytes <= (type.equals("error") ? 2L : 1L) * BYTES_A_CELL) {
        outputs.add(json);
      } else if (hadRoom) {
        cut();
      }
    }

    private void accept(Event event) {
      if (event.reference != null) {
        references.add(event.reference);
      } else if (event.begun != null) {
        unfinished = event.begun;
      } else if (event.check != null) {
        checks.add(event.check);
        unfinished = null;
      } else if (event.effects != null) {
        reply.complete(soFar(event.finished ? End.FINISHED : End.THREW, event.effects));
      }
    }

    synchronized void cut() {
      JsonObject note = new JsonObject();
      note.addProperty("output_type", "stream");
      note.addProperty("name", "stdout");
      note.addProperty("text", "\n[Output cut at %d MB.]\n".formatted(BYTES_A_CELL >> 20));
      outputs.add(note);
    }

    synchronized Reply soFar(End end, Effects effects) {
      return new Reply(
          end,
          List.copyOf(outputs),
          List.copyOf(checks),
          unfinished,
          effects,
          List.copyOf(references));
    }
  }

  private final Process process;
  private final @Nullable Limits limits;
  private final Closeable cleanUp;
  private final Thread reader;
  private volatile Request current = new Request();
  private volatile String console = "";

  /** {@code cleanUp} runs once the process has ended. */
  Kernel(ProcessBuilder command, @Nullable Limits limits, Closeable cleanUp) throws IOException {
    this.process = command.start();
    this.limits = limits;
    this.cleanUp = cleanUp;
    this.reader = drain(process.getInputStream());
    drain(process.getErrorStream());
  }

  private Thread drain(InputStream stream) {
    Thread thread = new Thread(() -> readLines(stream), "kernel-output");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Not a reader's {@code readLine}, which would keep a line of any length. */
  private void readLines(InputStream stream) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try (stream) {
      for (int next; (next = stream.read()) >= 0; ) {
        if (next == '\n') {
          accept(line.toString(UTF_8));
          line.reset();
        } else if (line.size() < BYTES_A_CELL) {
          line.write(next);
        }
      }
    } catch (IOException closed) {
      // The process has been ended.
    }
  }

  private void accept(String line) {
    Request request = current;
    if (line.startsWith(request.id)) {
      try {
        request.accept(line.substring(request.id.length()));
      } catch (JsonParseException cutShort) {
        request.cut();
      }
    } else if (!line.isEmpty()) {
      console = StringUtils.right(console + line + "\n", CONSOLE_KEPT);
    }
  }

  /** Runs a cell within the limits: {@code kernel.run(Step.plain("In[1]", "1 + 1"))}. */
  public Reply run(Step step) throws InterruptedException {
    return run(step, limits == null ? Integer.MAX_VALUE : limits.seconds());
  }

  /** The same with a time limit of its own: {@code kernel.run(step, 60)}. */
  public Reply run(Step step, int seconds) throws InterruptedException {
    Request request = new Request();
    current = request;
    JsonObject json = GSON.toJsonTree(step).getAsJsonObject();
    json.addProperty("id", request.id);
    // A kernel that has stopped reading must not hold up the clock.
    Thread writer = new Thread(() -> send(json + "\n"), "kernel-input");
    writer.setDaemon(true);
    writer.start();
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    while (true) {
      try {
        Reply reply = request.reply.get(TICK_MILLIS, TimeUnit.MILLISECONDS);
        return reply.error().equals("OutOfMemoryError") ? reply.endedAs(End.OUT_OF_MEMORY) : reply;
      } catch (TimeoutException | ExecutionException stillRunning) {
        End end = trouble(deadline);
        if (end != null) {
          kill();
          return request.soFar(end, Reply.NO_EFFECTS);
        }
      }
    }
  }

  private void send(String line) {
    try {
      process.getOutputStream().write(line.getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException ended) {
      // The wait for the reply finds out how.
    }
  }

  private @Nullable End trouble(long deadline) throws InterruptedException {
    if (!process.isAlive()) {
      reader.join(TICK_MILLIS);
      int status = process.exitValue();
      return status == HEAP_FULL && console.contains("OutOfMemoryError")
          ? End.OUT_OF_MEMORY
          : SIGNALLED.contains(status) ? End.KILLED : End.DIED;
    }
    if (System.nanoTime() - deadline > 0) {
      return End.TIMED_OUT;
    }
    return limits != null && Usage.of(process.pid()).exceeds(limits) ? End.OUT_OF_MEMORY : null;
  }

  /** The last of what the process wrote outside any cell: {@code kernel.console()}. */
  public String console() {
    return console.strip();
  }

  private void kill() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  /** Ends the kernel and all that it started: {@code kernel.close()}. */
  @Override
  public void close() throws IOException {
    try {
      if (limits == null) {
        // It uses the user's own temporary folder, so it gets time to tidy that.
        process.getOutputStream().close();
        process.waitFor(EXIT_SECONDS, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IOException alreadyEnded) {
      // There is nothing to wait for.
    }
    kill();
    process.destroy(); // Closes the streams.
    cleanUp.close();
  }
}
