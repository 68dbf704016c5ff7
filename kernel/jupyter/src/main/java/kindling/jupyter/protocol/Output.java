package kindling.jupyter.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import io.github.spencerpark.jupyter.messages.MessageContext;
import io.github.spencerpark.jupyter.messages.MessageType;
import io.github.spencerpark.jupyter.messages.publish.PublishDisplayData;
import io.github.spencerpark.jupyter.messages.publish.PublishUpdateDisplayData;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import kindling.repl.runtime.CellThread;
import org.apache.commons.io.output.WriterOutputStream;
import org.jspecify.annotations.Nullable;

/** Carries what cells print and display to the notebook: batched, in order, and bounded. */
public final class Output {
  private static final long BATCH_NANOS = 100_000_000;

  // Jupyter's server discards output above 3 MB or 3,000 messages in three seconds.
  private static final int BYTES_A_CELL = 1_000_000;
  private static final int MESSAGES_A_CELL = 2_000;

  /** Where outputs go. */
  public interface Sink {
    /** Sends one output of the cell that {@code parent} asked for. */
    void publish(MessageContext parent, MessageType<?> type, Object content);
  }

  private static final class Cell {
    final MessageContext request;
    final boolean silent;
    int bytes;
    int messages;
    boolean muted;

    Cell(MessageContext request, boolean silent) {
      this.request = request;
      this.silent = silent;
      this.muted = silent;
    }
  }

  private static final InheritableThreadLocal<Cell> STARTED_BY = new InheritableThreadLocal<>();
  private static final ThreadLocal<Boolean> IS_POOLED =
      ThreadLocal.withInitial(Output::isPoolThread);

  private final Sink connection;
  private final StringBuilder batch = new StringBuilder();
  private String batchStream = "";
  private @Nullable Cell batchCell;
  private @Nullable Cell current;

  /** Takes over {@code System.out} and {@code System.err} for the life of the JVM. */
  public Output(Connection connection) {
    this(connection::publish);
  }

  /** The same, for a front end that is not Jupyter. */
  public Output(Sink connection) {
    this.connection = connection;
    System.setOut(stream("stdout", System.out));
    System.setErr(stream("stderr", System.err));
    new Thread(this::sendBatches, "output").start();
  }

  private PrintStream stream(String name, PrintStream console) {
    Writer writer =
        new Writer() {
          @Override
          public void write(char[] text, int offset, int length) {
            if (!take(name, new String(text, offset, length))) {
              console.print(new String(text, offset, length));
            }
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    try {
      // The decoder keeps a character that is split over two writes.
      OutputStream bytes =
          WriterOutputStream.builder()
              .setWriter(writer)
              .setCharset(UTF_8)
              .setWriteImmediately(true)
              .get();
      return new PrintStream(bytes, false, UTF_8) {
        @Override
        public void close() {} // A cell that closes System.out must not silence later ones.
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void sendBatches() {
    while (true) {
      LockSupport.parkNanos(BATCH_NANOS);
      try {
        flush();
      } catch (OutOfMemoryError heapIsFull) {
        // The batch waits for the next turn.
      }
    }
  }

  /** Makes a cell the running one. */
  public synchronized void beginCell(MessageContext request, boolean silent) {
    flush();
    current = new Cell(request, silent);
  }

  /** Marks threads that the calling thread starts from now on as the current cell's. */
  public synchronized void adoptNewThreads() {
    STARTED_BY.set(current);
  }

  /** A thread that a cell started writes to that cell. A pool serves whichever cell is running. */
  private @Nullable Cell cellOfThread() {
    return Thread.currentThread() instanceof CellThread || IS_POOLED.get()
        ? current
        : STARTED_BY.get();
  }

  private static boolean isPoolThread() {
    return Arrays.stream(Thread.currentThread().getStackTrace())
        .anyMatch(frame -> frame.getMethodName().equals("runWorker"));
  }

  /** Returns false if the text belongs to no cell. */
  private synchronized boolean take(String stream, String text) {
    Cell cell = cellOfThread();
    if (cell == null) {
      return false;
    }
    boolean continues = cell == batchCell && stream.equals(batchStream);
    if (cell.muted || (!continues && !admitMessage(cell))) {
      return true;
    }
    batchCell = cell;
    batchStream = stream;
    int end = 0;
    while (end < text.length() && (cell.bytes += bytesAsSent(text.charAt(end))) <= BYTES_A_CELL) {
      end++;
    }
    batch.append(text, 0, end);
    if (end < text.length()) {
      cut(cell, "1 MB");
    }
    return true;
  }

  /** At most, in the base library's JSON, which escapes the characters of HTML too. */
  private static int bytesAsSent(char c) {
    if ("\n\t\"\\".indexOf(c) >= 0) {
      return 2;
    }
    return c < ' ' || "<>&='".indexOf(c) >= 0 ? 6 : c < 128 ? 1 : 3;
  }

  private boolean admitMessage(Cell cell) {
    flush();
    if (!cell.muted && ++cell.messages > MESSAGES_A_CELL) {
      cut(cell, "%,d outputs".formatted(MESSAGES_A_CELL));
    }
    return !cell.muted;
  }

  private void cut(Cell cell, String limit) {
    flush();
    cell.muted = true;
    String note =
        "\n[Output cut at " + limit + ". The cell ran on; print less, or write a file.]\n";
    send(cell, "stdout", note);
  }

  /** Shows a value in the cell of the calling thread, or else in the running one. */
  public synchronized void display(DisplayData data) {
    Cell cell = cellOfThread();
    cell = cell != null ? cell : current;
    if (cell != null && admitMessage(cell)) {
      connection.publish(
          cell.request, MessageType.PUBLISH_DISPLAY_DATA, new PublishDisplayData(data));
    }
  }

  /** Replaces what the running cell displayed with the same display id. */
  public synchronized void update(DisplayData data) {
    if (current != null && !current.silent) {
      connection.publish(
          current.request,
          MessageType.PUBLISH_UPDATE_DISPLAY_DATA,
          new PublishUpdateDisplayData(data));
    }
  }

  /** Takes back printed text that has no line end yet, to use as a prompt, and sends the rest. */
  synchronized String takePrompt() {
    int start = batch.lastIndexOf("\n") + 1;
    String prompt = batch.substring(start);
    batch.setLength(start);
    flush();
    return prompt;
  }

  /** Sends what has been printed. */
  public synchronized void flush() {
    if (batchCell != null && !batch.isEmpty()) {
      send(batchCell, batchStream, batch.toString());
      batch.setLength(0);
    }
  }

  private void send(Cell cell, String stream, String text) {
    connection.publish(
        cell.request, MessageType.PUBLISH_STREAM, Map.of("name", stream, "text", text));
  }
}
