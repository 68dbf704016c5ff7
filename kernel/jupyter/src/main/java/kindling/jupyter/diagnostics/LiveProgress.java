package kindling.jupyter.diagnostics;

import static kindling.frames.vector.Words.count;
import static kindling.frames.vector.Words.millis;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import kindling.jupyter.display.Templates;
import kindling.jupyter.display.Values;
import kindling.jupyter.protocol.Output;
import kindling.jupyter.spark.SparkService;
import kindling.metrics.History;
import kindling.metrics.Progress;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The line under a cell that follows its jobs, once they have run long enough to wait for. */
public final class LiveProgress {
  private static final long SHOWN_FROM_MILLIS = 500;
  private static final long REFRESH_NANOS = 250_000_000;
  private static final int MOST_BARS = 4;

  private final SparkService spark;
  private final Output output;
  private boolean inCell;
  private @Nullable String displayId;
  private String lastText = "";

  private record Bar(String label, long percent) {}

  /** Follows every cell from now on. */
  public LiveProgress(SparkService spark, Output output) {
    this.spark = spark;
    this.output = output;
  }

  /** Starts to watch. Until then nothing is shown. */
  public void start() {
    new Thread(this::watch, "progress").start();
  }

  private void watch() {
    while (true) {
      LockSupport.parkNanos(REFRESH_NANOS);
      try {
        refresh();
      } catch (OutOfMemoryError heapIsFull) {
        // The line waits for the next turn.
      }
    }
  }

  /** Forgets the jobs so far. */
  public synchronized void cellBegins() {
    SparkSession session = spark.peek();
    if (session != null) {
      new History(session).resetProgress();
    }
    inCell = true;
    displayId = null;
    lastText = "";
  }

  private synchronized void refresh() {
    SparkSession session = spark.running();
    if (inCell && session != null) {
      Progress progress = new History(session).progress();
      if (progress.busyMillis() >= SHOWN_FROM_MILLIS) {
        show(progress, progress.running());
      }
    }
  }

  /** Leaves the line in its last form. */
  public synchronized void cellEnds() {
    inCell = false;
    SparkSession session = spark.peek();
    if (displayId != null && session != null) {
      History history = new History(session);
      history.catchUp();
      show(history.progress(), List.of());
    }
  }

  private void show(Progress progress, List<Progress.Running> running) {
    String line =
        "%s%s, %s, %s, %s"
            .formatted(
                count(progress.jobs(), "job"),
                progress.failedJobs() > 0 ? " (" + progress.failedJobs() + " failed)" : "",
                count(progress.stages(), "stage"),
                count(progress.tasks(), "task"),
                millis(progress.busyMillis()));
    List<Bar> bars = running.stream().limit(MOST_BARS).map(LiveProgress::bar).toList();
    String text = line + bars.stream().map(bar -> "\n" + bar.label).collect(Collectors.joining());
    if (text.equals(lastText)) {
      return;
    }
    lastText = text;
    String link = Objects.requireNonNullElse(spark.uiLink(), "");
    DisplayData data =
        Values.both(
            text,
            Templates.render(
                "diagnostics/progress.html", Map.of("line", line, "bars", bars, "link", link)));
    if (displayId == null) {
      displayId = "progress-" + UUID.randomUUID();
      data.setDisplayId(displayId);
      output.display(data);
    } else {
      data.setDisplayId(displayId);
      output.update(data);
    }
  }

  private static Bar bar(Progress.Running stage) {
    String label =
        String.format(
            Locale.ROOT,
            "Stage %d: %,d of %s",
            stage.stage(),
            stage.done(),
            count(stage.tasks(), "task"));
    return new Bar(label, Math.min(100, 100 * stage.done() / stage.tasks()));
  }
}
