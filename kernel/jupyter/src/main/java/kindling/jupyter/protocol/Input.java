package kindling.jupyter.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.spencerpark.jupyter.messages.MessageContext;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import kindling.repl.runtime.Interrupted;
import org.jspecify.annotations.Nullable;

/** {@code System.in} of a notebook: each line is a prompt under the running cell. */
final class Input extends InputStream {
  /** What a front end sends when the user ends the input. */
  private static final String END_OF_INPUT = "\u0004";

  private final Connection connection;
  private final Output output;
  private volatile @Nullable MessageContext request;
  private volatile ByteArrayInputStream line = new ByteArrayInputStream(new byte[0]);

  Input(Connection connection, Output output) {
    this.connection = connection;
    this.output = output;
  }

  /** Drops unread input. {@code request} is null while nobody can answer a prompt. */
  void reset(@Nullable MessageContext request) {
    this.request = request;
    line = new ByteArrayInputStream(new byte[0]);
  }

  @Override
  public int read() {
    return line().read();
  }

  @Override
  public int read(byte[] buffer, int offset, int length) {
    return length == 0 ? 0 : line().read(buffer, offset, length);
  }

  @Override
  public int available() {
    return line.available();
  }

  private ByteArrayInputStream line() {
    if (line.available() == 0) {
      String typed = ask();
      line =
          new ByteArrayInputStream(
              (typed.equals(END_OF_INPUT) ? "" : typed + "\n").getBytes(UTF_8));
    }
    return line;
  }

  // Failures are unchecked because Scanner takes an IOException for the end of the input.
  private String ask() {
    MessageContext asking = request;
    if (asking == null) {
      throw new IllegalStateException(
          "This cell reads System.in, but it is running where nobody can answer a prompt.");
    }
    CompletableFuture<String> answer = connection.prompt(asking, output.takePrompt());
    try {
      return answer.get();
    } catch (InterruptedException | ExecutionException e) {
      throw new Interrupted();
    } finally {
      answer.cancel(false);
    }
  }
}
