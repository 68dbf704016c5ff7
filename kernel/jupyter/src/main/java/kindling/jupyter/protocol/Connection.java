package kindling.jupyter.protocol;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import io.github.spencerpark.jupyter.channels.JupyterConnection;
import io.github.spencerpark.jupyter.channels.ShellChannel;
import io.github.spencerpark.jupyter.channels.ShellHandler;
import io.github.spencerpark.jupyter.channels.ShellReplyEnvironment;
import io.github.spencerpark.jupyter.kernel.KernelConnectionProperties;
import io.github.spencerpark.jupyter.messages.Header;
import io.github.spencerpark.jupyter.messages.KernelTimestamp;
import io.github.spencerpark.jupyter.messages.Message;
import io.github.spencerpark.jupyter.messages.MessageContext;
import io.github.spencerpark.jupyter.messages.MessageType;
import io.github.spencerpark.jupyter.messages.publish.PublishStatus;
import io.github.spencerpark.jupyter.messages.reply.InputReply;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.zeromq.ZMQ;

/**
 * The five sockets. Each has one thread, which blocks where the base library would sleep, and which
 * outlives any failure of a message or its handler.
 */
public final class Connection extends JupyterConnection {
  private static final Gson GSON = new Gson();
  private static final int STDIN_POLL_MILLIS = 50;

  private final KernelConnectionProperties properties;
  private final MessageReader reader;
  private final String session = UUID.randomUUID().toString();
  private final ExecutorService publisher = thread("iopub");
  private final ExecutorService prompter = thread("stdin");
  private final Deque<Message<?>> behindFailure = new ArrayDeque<>();

  /** Binds nothing until {@link #connect}. */
  public Connection(KernelConnectionProperties properties) throws GeneralSecurityException {
    super(properties);
    this.properties = properties;
    this.reader = new MessageReader(properties.createHMACGenerator());
  }

  private static ExecutorService thread(String name) {
    return Executors.newSingleThreadExecutor(work -> new Thread(work, name));
  }

  @Override
  public void connect() {
    if (!properties.getTransport().equals("tcp")) {
      throw new IllegalArgumentException(
          "Kindling needs Jupyter's tcp transport, but the connection file asks for "
              + properties.getTransport());
    }
    // Output is bounded by cell, and a dropped status message would hang the front end.
    iopub.setSndHWM(0);
    stdin.setReceiveTimeOut(STDIN_POLL_MILLIS);
    String host = "tcp://" + properties.getIp() + ":";
    heartbeat.bind(host + properties.getHbPort());
    iopub.bind(host + properties.getIopubPort());
    stdin.bind(host + properties.getStdinPort());
    control.bind(host + properties.getControlPort());
    shell.bind(host + properties.getShellPort());
    publish(null, MessageType.PUBLISH_STATUS, PublishStatus.STARTING);
    loop("heartbeat", () -> heartbeat.send(heartbeat.recv()));
    loop("control", () -> handle(control, reader.read(control)));
    loop("shell", this::serveShell);
  }

  private static void loop(String name, Runnable step) {
    Runnable forever =
        () -> {
          while (true) {
            try {
              step.run();
            } catch (OutOfMemoryError heapIsFull) {
              // Logging would fail too. The cell that filled the heap reports it.
            } catch (Throwable failure) {
              LoggerFactory.getLogger(Connection.class)
                  .error("The {} channel failed", name, failure);
            }
          }
        };
    new Thread(forever, name).start();
  }

  private void serveShell() {
    Message<?> queued = behindFailure.poll();
    if (queued == null) {
      handle(shell, reader.read(shell));
    } else if (queued.getHeader().getType().equals(MessageType.EXECUTE_REQUEST)) {
      Environment environment = new Environment(shell, queued);
      environment.setBusyDeferIdle();
      environment.reply(MessageType.EXECUTE_REPLY, Map.of("status", "aborted"));
      environment.resolveDeferrals();
    } else {
      handle(shell, queued);
    }
  }

  /** Marks the cells that are waiting now, and no later ones, to be answered without running. */
  void abortQueuedCells() {
    while ((shell.getEvents() & ZMQ.Poller.POLLIN) != 0) {
      Message<?> queued = reader.read(shell);
      if (queued != null) {
        behindFailure.add(queued);
      }
    }
  }

  private <T> void handle(ShellChannel channel, @Nullable Message<T> request) {
    if (request == null) {
      return;
    }
    Environment environment = new Environment(channel, request);
    ShellHandler<T> handler = getHandler(request.getHeader().getType());
    try {
      if (handler != null) {
        handler.handle(environment, request);
      } else if (channel == shell) {
        // After an unknown control request, an idle status would hide a running cell.
        environment.setBusyDeferIdle();
      }
    } finally {
      environment.resolveDeferrals();
    }
  }

  /** Publishes in the order of the calls, from any thread. */
  void publish(@Nullable MessageContext parent, MessageType<?> type, Object content) {
    Message<?> message = message(parent, type, content);
    publisher.execute(() -> iopub.sendMessage(message));
  }

  /** Runs an action once everything published so far has been sent. */
  void afterPublishing(Runnable action) {
    publisher.execute(action);
  }

  /** Asks the front end for a line. Cancelling the future abandons the prompt. */
  CompletableFuture<String> prompt(MessageContext parent, String prompt) {
    CompletableFuture<String> line = new CompletableFuture<>();
    Runnable ask =
        () -> {
          while ((stdin.getEvents() & ZMQ.Poller.POLLIN) != 0) {
            reader.read(stdin); // The answer to an abandoned prompt.
          }
          Map<String, Object> content = Map.of("prompt", prompt, "password", false);
          stdin.sendMessage(message(parent, MessageType.INPUT_REQUEST, content));
          while (!line.isDone()) {
            Message<?> reply = reader.read(stdin);
            if (reply != null && reply.getContent() instanceof InputReply input) {
              line.complete(input.getValue());
            }
          }
        };
    afterPublishing(() -> prompter.execute(ask));
    return line;
  }

  @SuppressWarnings("unchecked") // Content is written by its own class, whatever the type says.
  private Message<?> message(@Nullable MessageContext parent, MessageType<?> type, Object content) {
    KernelTimestamp now =
        new KernelTimestamp(Instant.now().truncatedTo(ChronoUnit.MICROS).toString());
    Header<Object> header =
        new Header<>(
            UUID.randomUUID().toString(),
            Header.KERNEL_USERNAME,
            session,
            now,
            (MessageType<Object>) type,
            Header.PROTOCOL_VERISON);
    return parent == null
        ? new Message<>(header, content)
        : new Message<>(parent.getIdentities(), header, parent.getHeader(), null, content, null);
  }

  /** Gives what the base library's handlers send a full header, and their replies a status. */
  final class Environment extends ShellReplyEnvironment {
    private final ShellChannel channel;

    private Environment(ShellChannel channel, MessageContext request) {
      super(channel, stdin, iopub, request);
      this.channel = channel;
    }

    @Override
    public void setBusyDeferIdle() {
      setStatusBusy();
      defer(this::setStatusIdle);
    }

    /** Replies go at once. */
    @Override
    public ShellReplyEnvironment defer() {
      return this;
    }

    @Override
    public void publish(Message<?> message) {
      Connection.this.publish(getContext(), message.getHeader().getType(), message.getContent());
    }

    @Override
    public void reply(Message<?> message) {
      reply(message.getHeader().getType(), message.getContent());
    }

    void reply(MessageType<?> type, Object content) {
      JsonObject reply = GSON.toJsonTree(content).getAsJsonObject();
      if (!reply.has("status")) {
        reply.addProperty("status", type.isError() ? "error" : "ok");
      }
      channel.sendMessage(message(getContext(), type, reply));
    }
  }
}
