package kindling.jupyter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import io.github.spencerpark.jupyter.messages.Header;
import io.github.spencerpark.jupyter.messages.Message;
import io.github.spencerpark.jupyter.messages.MessageContext;
import io.github.spencerpark.jupyter.messages.MessageType;
import io.github.spencerpark.jupyter.messages.publish.PublishExecuteResult;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import kindling.jupyter.protocol.CellFailure;
import kindling.jupyter.protocol.Output;
import kindling.repl.CellLine;
import kindling.repl.CompileError;
import kindling.repl.Givens;
import kindling.repl.Givens.Asked;
import kindling.repl.Repl;
import kindling.repl.runtime.Names;
import org.jspecify.annotations.Nullable;

/**
 * Serves the {@code kindling} command over standard input and output, which reach into a sandbox
 * that has no network. A request is a line of JSON. Each answer is a line with the request's secret
 * id, then a cell output in the notebook format or an event. Events are sent as they happen, so a
 * cell can neither take one back nor lose it by ending the JVM. The last says how the cell ended.
 */
final class Pipe {
  static final String OPTION = "--pipe";

  /**
   * One cell to run.
   *
   * @param given whether it is an instructor's
   * @param asked null to let every cell see every name
   * @param pastErrors whether statements run below one that does not compile
   */
  private record Request(
      String id,
      String name,
      String code,
      boolean given,
      @Nullable Asked asked,
      boolean pastErrors) {}

  private static final Gson GSON = new Gson();

  private final PrintStream out =
      new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
  private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
  private volatile Request current = new Request("", "", "", false, null, false);

  /** Sends an output of the cell whose request is {@code parent}. */
  void publish(MessageContext parent, MessageType<?> type, Object content) {
    JsonObject output = GSON.toJsonTree(content).getAsJsonObject();
    output.addProperty("output_type", type.getName());
    send(parent.getHeader().getId(), output);
  }

  private void send(String id, Object json) {
    // The JVM, or a process that a cell started, may have left a line open.
    out.print("\n" + id + GSON.toJson(json) + "\n");
  }

  /** Returns when the command has gone, even if a cell is still running. */
  void serve(JavaInterpreter interpreter, Output output) throws IOException {
    System.setIn(InputStream.nullInputStream());
    ExecutorService cells = Executors.newSingleThreadExecutor();
    cells.execute(() -> watch(interpreter));
    for (String line; (line = in.readLine()) != null; ) {
      Request request = GSON.fromJson(line, Request.class);
      cells.execute(() -> run(request, interpreter, output));
    }
  }

  private void watch(JavaInterpreter interpreter) {
    Repl repl = interpreter.repl();
    repl.references().reportTo(reference -> send(current.id, Map.of("reference", reference)));
    interpreter.watchChecks(
        new Exercises.Watcher() {
          @Override
          public void begins(String name) {
            if (isCalledByGivenCode(repl.givens())) {
              send(current.id, Map.of("begun", name));
            }
          }

          @Override
          public void ends(Exercises.Check check) {
            if (isCalledByGivenCode(repl.givens())) {
              JsonObject event = GSON.toJsonTree(check).getAsJsonObject();
              event.addProperty("line", callingLine());
              send(current.id, Map.of("check", event));
            }
          }
        });
  }

  /** A check that a student's code makes, or has given code make, proves nothing. */
  private static boolean isCalledByGivenCode(Givens givens) {
    List<String> callers = callers().stream().map(StackTraceElement::getClassName).toList();
    return !callers.isEmpty() && callers.stream().allMatch(givens::isGiven);
  }

  /** The last of the running cell's lines that this thread is in. */
  private int callingLine() {
    return callers().stream()
        .map(CellLine::of)
        .filter(frame -> frame != null && frame.cell().equals(current.name))
        .mapToInt(CellLine::line)
        .max()
        .orElse(Integer.MAX_VALUE);
  }

  private static List<StackTraceElement> callers() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .filter(frame -> Names.isNotebook(frame.getClassName()))
                    .map(StackFrame::toStackTraceElement)
                    .toList());
  }

  private void run(Request request, JavaInterpreter interpreter, Output output) {
    current = request;
    Header<?> header = new Header<>(request.id, "", "", null, MessageType.EXECUTE_REQUEST, "");
    MessageContext parent = new Message<>(header, null);
    output.beginCell(parent, false);
    boolean finished = false;
    try {
      DisplayData result = execute(request, interpreter);
      output.flush();
      finished = true;
      if (result != null) {
        publish(parent, MessageType.PUBLISH_EXECUTION_RESULT, new PublishExecuteResult(0, result));
      }
    } catch (CellFailure failure) {
      output.flush();
      publish(parent, MessageType.PUBLISH_ERROR, failure.content());
    }
    send(request.id, Map.of("finished", finished, "effects", interpreter.repl().givens().end()));
  }

  private static @Nullable DisplayData execute(Request request, JavaInterpreter interpreter)
      throws CellFailure {
    try {
      interpreter.repl().givens().begin(request.code, request.given, request.asked);
    } catch (CompileError | ExecutionException e) {
      String text = "A given name that an earlier cell replaced could not be put back: " + e;
      throw new CellFailure("Error", text, List.of(text));
    }
    interpreter.repl().runPastCompileErrors(request.pastErrors);
    return interpreter.execute(request.name, request.code);
  }
}
