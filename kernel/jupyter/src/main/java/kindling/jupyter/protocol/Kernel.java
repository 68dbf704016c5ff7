package kindling.jupyter.protocol;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import io.github.spencerpark.jupyter.channels.JupyterConnection;
import io.github.spencerpark.jupyter.channels.ShellReplyEnvironment;
import io.github.spencerpark.jupyter.kernel.BaseKernel;
import io.github.spencerpark.jupyter.kernel.LanguageInfo;
import io.github.spencerpark.jupyter.kernel.ReplacementOptions;
import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import io.github.spencerpark.jupyter.messages.Message;
import io.github.spencerpark.jupyter.messages.MessageType;
import io.github.spencerpark.jupyter.messages.publish.PublishExecuteInput;
import io.github.spencerpark.jupyter.messages.publish.PublishExecuteResult;
import io.github.spencerpark.jupyter.messages.request.ExecuteRequest;
import io.github.spencerpark.jupyter.messages.request.ShutdownRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import kindling.jupyter.protocol.Connection.Environment;
import org.jspecify.annotations.Nullable;

/** Answers Jupyter's requests. It replaces the base kernel's handlers where they are incomplete. */
public final class Kernel extends BaseKernel {
  private final Connection connection;
  private final Output output;
  private final Input input;
  private final Interpreter interpreter;
  private final Runnable exit;
  private int count;

  /** Takes over {@code System.in}. {@code exit} ends the process. */
  public Kernel(Connection connection, Output output, Interpreter interpreter, Runnable exit) {
    this.connection = connection;
    this.output = output;
    this.input = new Input(connection, output);
    this.interpreter = interpreter;
    this.exit = exit;
    System.setIn(input);
    String version = Kernel.class.getPackage().getImplementationVersion();
    KERNEL_META.putAll(Map.of("project", "kindling", "version", String.valueOf(version)));
  }

  /** Binds the sockets and serves them on threads of their own. */
  public void serve() {
    becomeHandlerForConnection(connection);
    connection.connect();
  }

  @Override
  public void becomeHandlerForConnection(JupyterConnection served) {
    super.becomeHandlerForConnection(served);
    served.setHandler(MessageType.EXECUTE_REQUEST, this::execute);
    served.setHandler(MessageType.SHUTDOWN_REQUEST, this::shutDown);
    served.setHandler(
        MessageType.HISTORY_REQUEST,
        (environment, request) ->
            begin(environment).reply(MessageType.HISTORY_REPLY, Map.of("history", List.of())));
  }

  private static Environment begin(ShellReplyEnvironment environment) {
    environment.setBusyDeferIdle();
    return (Environment) environment;
  }

  private void execute(ShellReplyEnvironment base, Message<ExecuteRequest> message) {
    Environment environment = begin(base);
    ExecuteRequest request = message.getContent();
    String code = Objects.requireNonNullElse(request.getCode(), "");
    boolean shown = !request.isSilent();
    boolean counted = shown && request.shouldStoreHistory();
    count += counted ? 1 : 0;
    if (shown) {
      environment.publish(new PublishExecuteInput(code, count));
    }
    output.beginCell(message, !shown);
    input.reset(request.isStdinEnabled() ? message : null);
    Map<String, Object> reply = new HashMap<>(Map.of("execution_count", count));
    try {
      DisplayData result = counted ? interpreter.execute("In[" + count + "]", code) : eval(code);
      output.flush();
      if (result != null && shown) {
        environment.publish(new PublishExecuteResult(count, result));
      }
      reply.put("payload", List.of());
      reply.put("user_expressions", evaluateAll(request.getUserExpr()));
    } catch (CellFailure failure) {
      output.flush();
      if (shown) {
        connection.publish(message, MessageType.PUBLISH_ERROR, failure.content());
      }
      if (shown && request.shouldStopOnError()) {
        connection.abortQueuedCells();
      }
      reply.putAll(failure.content());
      reply.put("status", "error");
    }
    input.reset(null);
    environment.reply(MessageType.EXECUTE_REPLY, reply);
  }

  private Map<String, Object> evaluateAll(@Nullable Map<String, String> expressions) {
    Map<String, Object> values = new HashMap<>();
    Objects.requireNonNullElse(expressions, Map.<String, String>of())
        .forEach((name, code) -> values.put(name, evaluate(code)));
    return values;
  }

  private JsonObject evaluate(String expression) {
    Object value;
    String status = "ok";
    try {
      value = DisplayData.emptyIfNull(eval(expression));
    } catch (CellFailure failure) {
      value = failure.content();
      status = "error";
    }
    JsonObject json = new Gson().toJsonTree(value).getAsJsonObject();
    json.addProperty("status", status);
    return json;
  }

  private void shutDown(ShellReplyEnvironment base, Message<ShutdownRequest> message) {
    Environment environment = begin(base);
    Map<String, Object> reply = Map.of("status", "ok", "restart", message.getContent().isRestart());
    environment.reply(MessageType.SHUTDOWN_REPLY, reply);
    connection.publish(message, MessageType.SHUTDOWN_REPLY, reply);
    environment.resolveDeferrals();
    connection.afterPublishing(exit);
  }

  @Override
  public @Nullable DisplayData eval(String code) throws CellFailure {
    return interpreter.execute("In[ ]", code);
  }

  @Override
  public ReplacementOptions complete(String code, int cursor) {
    ReplacementOptions found = interpreter.complete(code, offset(code, cursor));
    return new ReplacementOptions(
        found.getReplacements(),
        code.codePointCount(0, found.getSourceStart()),
        code.codePointCount(0, found.getSourceEnd()));
  }

  @Override
  public @Nullable DisplayData inspect(String code, int cursor, boolean extraDetail) {
    return interpreter.inspect(code, offset(code, cursor));
  }

  /** Jupyter counts code points. */
  private static int offset(String code, int cursor) {
    int codePoints = code.codePointCount(0, code.length());
    return code.offsetByCodePoints(0, Math.max(0, Math.min(cursor, codePoints)));
  }

  @Override
  public String isComplete(String code) {
    try {
      return switch (interpreter.completeness(code)) {
        case COMPLETE -> IS_COMPLETE_YES;
        case INVALID -> IS_COMPLETE_BAD;
        case INCOMPLETE -> "  "; // Any other text is the indent of the next line.
      };
    } catch (RuntimeException e) {
      return IS_COMPLETE_MAYBE;
    }
  }

  @Override
  public void interrupt() {
    interpreter.interrupt();
  }

  @Override
  public String getBanner() {
    return "Kindling: Java with Spark. Run %help to see what is here.";
  }

  @Override
  public List<LanguageInfo.Help> getHelpLinks() {
    return List.of();
  }

  @Override
  public LanguageInfo getLanguageInfo() {
    String version = String.valueOf(Runtime.version().feature());
    return new LanguageInfo("java", version, "text/x-java", ".java", "java", "java", "script");
  }
}
