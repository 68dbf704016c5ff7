package kindling.jupyter.diagnostics;

import static kindling.frames.vector.Words.bytes;
import static kindling.frames.vector.Words.count;
import static kindling.frames.vector.Words.millis;
import static kindling.frames.vector.Words.number;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import kindling.jupyter.display.Grid;
import kindling.jupyter.display.Grid.Cell;
import kindling.jupyter.display.Grid.Heading;
import kindling.metrics.ExecutorState;
import kindling.metrics.Job;
import org.apache.spark.sql.Row;

/** The tables of jobs, executors and caches. */
public final class Overviews {
  private static final int MOST_EXECUTORS = 100;
  private static final int MOST_CACHES = 100;

  private record Field<T>(String name, boolean numeric, Function<T, String> text) {}

  private Overviews() {}

  /** The last {@code limit} of some jobs. */
  public static Grid jobs(List<Job> jobs, int limit) {
    return grid(
        jobs,
        limit,
        "job",
        List.of(
            new Field<>("job", true, job -> String.valueOf(job.id())),
            new Field<>("cell", false, Job::cell),
            new Field<>("action", false, Job::action),
            new Field<>("status", false, job -> job.status().name().toLowerCase(Locale.ROOT)),
            new Field<>("time", true, job -> millis(job.millis())),
            new Field<>("stages", true, job -> and(job.stages(), job.skippedStages(), "skipped")),
            new Field<>(
                "tasks",
                true,
                job -> and(job.totals().tasks(), job.totals().failedTasks(), "failed")),
            new Field<>("shuffle read", true, job -> size(job.totals().shuffleReadBytes())),
            new Field<>("shuffle write", true, job -> size(job.totals().shuffleWriteBytes()))));
  }

  /** One row for each executor. */
  public static Grid executors(List<ExecutorState> executors) {
    return grid(
        executors,
        MOST_EXECUTORS,
        "executor",
        List.of(
            new Field<>("executor", false, ExecutorState::id),
            new Field<>("status", false, e -> e.active() ? "active" : "gone"),
            new Field<>("cores", true, e -> String.valueOf(e.cores())),
            new Field<>(
                "tasks", true, e -> and(e.totals().tasks(), e.totals().failedTasks(), "failed")),
            new Field<>("task time", true, e -> millis(e.totals().taskMillis())),
            new Field<>("GC time", true, e -> millis(e.totals().gcMillis())),
            new Field<>("shuffle read", true, e -> size(e.totals().shuffleReadBytes())),
            new Field<>("shuffle write", true, e -> size(e.totals().shuffleWriteBytes())),
            new Field<>(
                "storage memory", true, e -> bytes(e.memoryUsed()) + " of " + bytes(e.maxMemory())),
            new Field<>("disk", true, e -> size(e.diskUsed()))));
  }

  /** Takes the rows of {@code cached()}. */
  public static Grid storage(List<Row> caches) {
    return grid(
        caches,
        MOST_CACHES,
        "cache",
        List.of(
            new Field<>("name", false, row -> row.getString(0)),
            new Field<>("level", false, row -> row.getString(1)),
            new Field<>("in memory", true, row -> size(row.getLong(2))),
            new Field<>("on disk", true, row -> size(row.getLong(3))),
            new Field<>("partitions stored", true, row -> (int) (100 * row.getDouble(4)) + "%")));
  }

  private static <T> Grid grid(List<T> items, int limit, String noun, List<Field<T>> fields) {
    Stream<T> shown = items.stream().skip(Math.max(0, items.size() - limit));
    String footer =
        items.isEmpty()
            ? "no " + noun + " yet"
            : items.size() > limit ? "last " + limit + " of " + count(items.size(), noun) : "";
    return new Grid(
        fields.stream().map(field -> new Heading(field.name, "", field.numeric)).toList(),
        shown
            .map(item -> fields.stream().map(f -> Cell.of(f.text.apply(item), f.numeric)).toList())
            .toList(),
        footer);
  }

  private static String and(long main, long others, String what) {
    return others == 0 ? number(main) : "%s (%s %s)".formatted(number(main), number(others), what);
  }

  private static String size(long size) {
    return size == 0 ? "–" : bytes(size);
  }
}
