package kindling.jupyter.diagnostics;

import static java.util.Comparator.comparingLong;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import kindling.frames.vector.Words;
import kindling.jupyter.display.Picture;
import kindling.jupyter.display.Templates;
import kindling.metrics.Activity;
import kindling.metrics.ExecutorState;
import kindling.metrics.Job;
import kindling.metrics.Stage;

/** Draws jobs, and under them each task on the core that was free for it. */
final class Timeline {
  private static final int WIDTH = 860;
  private static final int LEFT = 130;
  private static final int SPAN = WIDTH - LEFT - 24;
  private static final int LANE_HEIGHT = 26;
  private static final int MOST_LANES = 24;
  private static final int MOST_JOB_LANES = 3;
  private static final int CHARACTER_WIDTH = 7;
  private static final String FAILED = "#d9534f";

  private final Activity activity;
  private final long start;
  private final long millis;
  private final List<Lane> lanes = new ArrayList<>();
  private boolean merged;

  private record Span(long start, long end, String label, String colour) {}

  private record Bar(long x, long width, String label, String colour) {}

  private record Lane(int y, String name, List<Bar> bars) {}

  private record Tick(long x, String label) {}

  Timeline(Activity activity) {
    this.activity = activity;
    start = activity.start();
    millis = Math.max(1, activity.millis());
  }

  Picture draw() {
    pack(activity.jobs().stream().map(Timeline::span).toList(), MOST_JOB_LANES)
        .forEach(lane -> add(lanes.isEmpty() ? "jobs" : "", lane));
    for (ExecutorState executor : activity.executors()) {
      String name = executor.id().equals("driver") ? "driver" : "executor " + executor.id();
      List<Span> tasks = tasks(executor.id());
      int cores = executor.active() || !tasks.isEmpty() ? executor.cores() : 0;
      List<List<Span>> packed = pack(tasks, cores);
      for (int core = 0; core < cores; core++) {
        add(name + ", core " + (core + 1), core < packed.size() ? packed.get(core) : List.of());
      }
    }
    List<Lane> shown = lanes.subList(0, Math.min(lanes.size(), MOST_LANES));
    int bottom = shown.size() * LANE_HEIGHT;
    String svg =
        Templates.render(
            "diagnostics/timeline.svg",
            Map.of(
                "width",
                WIDTH,
                "height",
                bottom + 22,
                "bottom",
                bottom,
                "left",
                LEFT,
                "span",
                SPAN,
                "lanes",
                shown,
                "ticks",
                ticks()));
    String caption =
        "A bar is a task, coloured by its stage; red is a failure. In a gap the core had no task."
            + (merged ? " Tasks too short to tell apart share a bar." : "")
            + (shown.size() < lanes.size()
                ? " " + Words.count(lanes.size() - shown.size(), "more core") + " not shown."
                : "");
    return new Picture(
        svg, "Timeline of " + Words.count(activity.totals().tasks(), "task"), caption);
  }

  private static Span span(Job job) {
    String colour = job.status() == Job.Status.FAILED ? FAILED : Palette.Mark.NONE.colour;
    return new Span(job.start(), job.start() + job.millis(), "job " + job.id(), colour);
  }

  private List<Span> tasks(String executor) {
    List<Span> spans = new ArrayList<>();
    for (Stage stage : activity.stages()) {
      String label = "stage " + stage.id();
      stage.tasks().stream()
          .filter(task -> task.executor().equals(executor))
          .map(
              t ->
                  new Span(
                      t.start(),
                      t.start() + t.millis(),
                      label,
                      t.failed() ? FAILED : Palette.stage(stage.id())))
          .forEach(spans::add);
    }
    return spans;
  }

  /** Spark does not number cores, so each span takes the first lane that is free. */
  private static List<List<Span>> pack(List<Span> spans, int mostLanes) {
    List<List<Span>> packed = new ArrayList<>();
    for (Span span : spans.stream().sorted(comparingLong(Span::start)).toList()) {
      List<Span> lane = packed.stream().filter(l -> end(l) <= span.start).findFirst().orElse(null);
      if (lane == null && packed.size() < Math.max(mostLanes, 1)) {
        lane = new ArrayList<>();
        packed.add(lane);
      } else if (lane == null) {
        lane = packed.stream().min(comparingLong(Timeline::end)).orElseThrow();
      }
      lane.add(span);
    }
    return packed;
  }

  private static long end(List<Span> lane) {
    return lane.get(lane.size() - 1).end;
  }

  /** A lane has fewer bars than pixels, however many tasks it has. */
  private void add(String name, List<Span> spans) {
    List<Span> joined = new ArrayList<>();
    for (Span span : spans) {
      Span last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
      long width = x(span.end) - x(span.start);
      if (last != null
          && x(span.start) <= x(last.end) + 1
          && width < (last.colour.equals(span.colour) ? 3 : 1)) {
        joined.set(
            joined.size() - 1,
            new Span(last.start, Math.max(last.end, span.end), last.label, last.colour));
        merged = true;
      } else {
        joined.add(span);
      }
    }
    lanes.add(new Lane(lanes.size() * LANE_HEIGHT, name, joined.stream().map(this::bar).toList()));
  }

  private Bar bar(Span span) {
    long width = Math.max(1, x(span.end) - x(span.start) - 1);
    String number = span.label.substring(span.label.indexOf(' ') + 1);
    String label = fits(span.label, width) ? span.label : fits(number, width) ? number : "";
    return new Bar(x(span.start), width, label, span.colour);
  }

  private static boolean fits(String label, long width) {
    return (long) label.length() * CHARACTER_WIDTH + 6 <= width;
  }

  private long x(long time) {
    return LEFT + (time - start) * SPAN / millis;
  }

  /** At most ten, at a step of 1, 2 or 5 times a power of ten. */
  private List<Tick> ticks() {
    long power = (long) Math.pow(10, Math.floor(Math.log10(Math.max(1, millis / 10.0))));
    long step =
        LongStream.of(1, 2, 5, 10)
            .map(m -> m * power)
            .filter(s -> millis / s <= 10)
            .findFirst()
            .orElseThrow();
    return LongStream.iterate(0, at -> at <= millis, at -> at + step)
        .mapToObj(
            at ->
                new Tick(
                    x(start + at),
                    BigDecimal.valueOf(at, 3).stripTrailingZeros().toPlainString() + " s"))
        .toList();
  }
}
