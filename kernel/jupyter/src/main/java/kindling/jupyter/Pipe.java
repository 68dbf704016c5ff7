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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import kindling.jupyter.protocol.CellFailure;
import kindling.jupyter.protocol.Output;
import kindling.repl.Declaration;
import kindling.repl.Shadows;
import org.jspecify.annotations.Nullable;

/**
 * Serves the {@code kindling} command over standard input and output, which reach into a sandbox
 * that has no network. A request is a line of JSON. Each answer is a line with the request's secret
 * id and a cell output in the notebook format, and the last says what the cell did.
 */
final class Pipe {
  static final String OPTION = "--pipe";

  /**
   * One cell to run.
   *
   * @param reserved for a cell of the instructor's, the names that other cells must not supply to
   *     it, each after its kind, as in "METHOD assertEquals"
   */
  private record Request(String id, String name, String code, @Nullable Set<String> reserved) {}

  private static final Gson GSON = new Gson();

  private final PrintStream out =
      new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
  private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
  private final Set<String> trustedCells = new HashSet<>();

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
    for (String line; (line = in.readLine()) != null; ) {
      Request request = GSON.fromJson(line, Request.class);
      cells.execute(() -> run(request, interpreter, output));
    }
  }

  private void run(Request request, JavaInterpreter interpreter, Output output) {
    Header<?> header = new Header<>(request.id, "", "", null, MessageType.EXECUTE_REQUEST, "");
    MessageContext parent = new Message<>(header, null);
    Shadows shadows = interpreter.repl().shadows();
    Set<String> reserved = request.reserved == null ? Set.of() : request.reserved;
    if (request.reserved != null) {
      trustedCells.add(request.name);
      shadows.dropNotebookImports();
    }
    shadows.bar(
        name ->
            reserved.contains(name.kind() + " " + name.name())
                && !trustedCells.contains(name.cell()));
    output.beginCell(parent, false);
    boolean finished = false;
    try {
      DisplayData result = interpreter.execute(request.name, request.code);
      output.flush();
      finished = true;
      if (result != null) {
        publish(parent, MessageType.PUBLISH_EXECUTION_RESULT, new PublishExecuteResult(0, result));
      }
    } catch (CellFailure failure) {
      output.flush();
      publish(parent, MessageType.PUBLISH_ERROR, failure.content());
    }
    List<Declaration> declared =
        shadows.declarations().stream().filter(name -> name.cell().equals(request.name)).toList();
    send(
        request.id,
        Map.of(
            "finished",
            finished,
            "checks",
            interpreter.checks(),
            "declared",
            declared,
            "dropped",
            shadows.dropped()));
  }
}
