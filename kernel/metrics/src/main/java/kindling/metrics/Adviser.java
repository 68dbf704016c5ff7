package kindling.metrics;

import static java.util.Comparator.comparingLong;
import static kindling.frames.vector.Words.bytes;
import static kindling.frames.vector.Words.count;
import static kindling.frames.vector.Words.millis;
import static kindling.frames.vector.Words.number;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kindling.metrics.Advice.Kind;
import kindling.metrics.Stage.CacheUse;

/** Finds the worst case of each kind of fault. The thresholds keep it quiet on small work. */
final class Adviser {
  private static final long MANY_ROWS = 10_000;
  private static final long MANY_BYTES = 4 << 20;
  private static final long NOTICEABLE_MILLIS = 200;
  private static final long LONG_MILLIS = 1000;
  private static final long SHORT_TASK_MILLIS = 50;
  private static final int SKEW_FACTOR = 3;
  private static final int MANY_TASKS_A_CORE = 50;
  private static final long LARGE_RESULT_BYTES = 10 << 20;
  private static final long LARGE_RESULT_ROWS = 100_000;

  /** A frame holds values far more tightly than a list of rows does. */
  private static final long LARGE_FRAME_BYTES = 100 << 20;

  /** Every task sends its metrics, whatever its result. */
  private static final long RESULT_OVERHEAD_BYTES = 16 << 10;

  private static final Set<String> BETWEEN_SCAN_AND_FILTER =
      Set.of("Project", "Filter", "ColumnarToRow", "VectorUdf");
  private static final String TAKES_FILTERS = "Scan (parquet|orc|csv|json|JDBC).*|BatchScan.*";

  private final Activity activity;

  /** One action's pass over a source. */
  private record Read(String action, long rows, long millis) {}

  private record Use(Stage stage, CacheUse cache) {}

  Adviser(Activity activity) {
    this.activity = activity;
  }

  List<Advice> advice() {
    return Stream.of(
            recomputed(),
            cacheDidNotFit(),
            cacheNotReused(),
            slowestStageWith(this::skew),
            slowestStageWith(this::tooFewTasks),
            slowestStageWith(this::tooManyTasks),
            slowestStageWith(this::spill),
            filterNotPushed(),
            largeCollect())
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<Advice> advise(Kind kind, String evidence, String fix) {
    return Optional.of(new Advice(kind, evidence, fix));
  }

  private Optional<Advice> slowestStageWith(Function<Stage, Optional<Advice>> fault) {
    return activity.stages().stream()
        .sorted(comparingLong(Stage::millis).reversed())
        .flatMap(stage -> fault.apply(stage).stream())
        .findFirst();
  }

  private Optional<Advice> recomputed() {
    ListMultimap<String, Read> reads = LinkedListMultimap.create();
    for (Query query : activity.queries()) {
      Set<Long> seen = new HashSet<>();
      for (Operator node : query.plan().all().toList()) {
        long rows = node.rows().orElse(0);
        if (node.source().isPresent() && rows >= MANY_ROWS && seen.add(node.source().getAsLong())) {
          reads.put("Dataset " + node.source(), new Read(query.action(), rows, query.millis()));
        }
      }
    }
    for (Stage stage : activity.stages()) {
      long rows = stage.totals().inputRows();
      boolean costs = rows >= MANY_ROWS || stage.totals().taskMillis() >= NOTICEABLE_MILLIS;
      if (stage.job().query() == Job.NO_QUERY && stage.ranWhole() && costs) {
        Read read = new Read(stage.job().action(), rows, stage.millis());
        stage.sources().forEach(source -> reads.put("RDD " + source, read));
      }
    }
    return reads.asMap().values().stream()
        .filter(all -> all.size() > 1)
        .max(comparingLong(all -> sum(all, Read::millis)))
        .flatMap(
            all ->
                advise(
                    Kind.RECOMPUTED,
                    "%d actions (%s) each started again from the same source, %sin %s."
                        .formatted(
                            all.size(),
                            all.stream()
                                .map(Read::action)
                                .distinct()
                                .collect(Collectors.joining(", ")),
                            sum(all, Read::rows) == 0
                                ? ""
                                : "reading " + count(sum(all, Read::rows), "row") + " ",
                            millis(sum(all, Read::millis))),
                    "Call cache() on the last step that they share, or get all the answers from one action."));
  }

  private Stream<Use> cacheUses() {
    return activity.stages().stream()
        .flatMap(stage -> stage.caches().stream().map(cache -> new Use(stage, cache)));
  }

  private Stream<Use> fills() {
    return cacheUses()
        .filter(use -> !use.cache.hit() && use.stage.ranWhole())
        .filter(use -> use.stage.partitions() >= use.cache.partitions());
  }

  private Optional<Advice> cacheDidNotFit() {
    return fills()
        .map(Use::cache)
        .filter(c -> c.wantsMemory() && (c.stored() < c.partitions() || c.diskBytes() > 0))
        .findFirst()
        .flatMap(
            cache ->
                advise(
                    Kind.CACHE_DID_NOT_FIT,
                    "%s has %s in memory and %s on disk, with %d of %s stored."
                        .formatted(
                            cache.name(),
                            bytes(cache.memoryBytes()),
                            bytes(cache.diskBytes()),
                            cache.stored(),
                            count(cache.partitions(), "partition")),
                    "Select fewer columns or filter before you cache, drop other caches, or give Spark more memory."));
  }

  private Optional<Advice> cacheNotReused() {
    ListMultimap<Integer, String> users = LinkedListMultimap.create();
    cacheUses().forEach(use -> users.put(use.cache.rdd(), use.stage.job().actionId()));
    return fills()
        .filter(use -> Set.copyOf(users.get(use.cache.rdd())).size() == 1)
        .max(comparingLong(use -> use.stage.millis()))
        .flatMap(
            use ->
                advise(
                    Kind.CACHE_NOT_REUSED,
                    "Stage %d took %s to store %s of %s, and no later action here read it."
                        .formatted(
                            use.stage.id(),
                            millis(use.stage.millis()),
                            bytes(use.cache.memoryBytes() + use.cache.diskBytes()),
                            use.cache.name()),
                    "A cache pays from its second use. If no later cell reads this one, leave cache() out."));
  }

  private Optional<Advice> skew(Stage stage) {
    List<Task> tasks = stage.tasks().stream().filter(task -> !task.failed()).toList();
    if (tasks.size() < 2) {
      return Optional.empty();
    }
    List<Task> byRows = sorted(tasks, Task::rows);
    List<Task> byBytes = sorted(tasks, Task::bytes);
    List<Task> byTime = sorted(tasks, Task::millis);
    int last = tasks.size() - 1;
    int middle = last / 2;
    Task worst;
    String size;
    if (towers(byRows.get(last).rows(), byRows.get(middle).rows(), MANY_ROWS)) {
      worst = byRows.get(last);
      size =
          " read %s against a median of %s, and"
              .formatted(count(worst.rows(), "row"), number(byRows.get(middle).rows()));
    } else if (towers(byBytes.get(last).bytes(), byBytes.get(middle).bytes(), MANY_BYTES)) {
      worst = byBytes.get(last);
      size =
          " read %s against a median of %s, and"
              .formatted(bytes(worst.bytes()), bytes(byBytes.get(middle).bytes()));
    } else if (towers(byTime.get(last).millis(), byTime.get(last - 1).millis(), LONG_MILLIS)) {
      // Against the runner-up, as the first task on every core is slow while code is compiled.
      worst = byTime.get(last);
      size = "";
    } else {
      return Optional.empty();
    }
    return advise(
        Kind.SKEW,
        "In stage %d, one of %d tasks%s took %s against a median of %s."
            .formatted(
                stage.id(),
                tasks.size(),
                size,
                millis(worst.millis()),
                millis(byTime.get(middle).millis())),
        stage.parents().isEmpty()
            ? "The source's partitions are uneven. Call repartition(n) before the costly step."
            : "One key may hold most rows. Aggregate before the shuffle, broadcast the small side of a join, or split that key with a salt.");
  }

  private static boolean towers(long largest, long usual, long margin) {
    return largest >= SKEW_FACTOR * usual && largest - usual >= margin;
  }

  private Optional<Advice> tooFewTasks(Stage stage) {
    int cores = activity.cores();
    boolean isLong =
        stage.millis() >= (stage.totals().rowsRead() >= MANY_ROWS ? 1 : 2) * LONG_MILLIS;
    if (2 * stage.partitions() > cores || !isLong) {
      return Optional.empty();
    }
    return advise(
        Kind.TOO_FEW_TASKS,
        "Stage %d took %s with %s for %s."
            .formatted(
                stage.id(),
                millis(stage.millis()),
                count(stage.partitions(), "task"),
                count(cores, "core")),
        "Call repartition(%d) before the costly step. Look for a coalesce, a window with no partitionBy, or one gzip file."
            .formatted(2 * cores));
  }

  private Optional<Advice> tooManyTasks(Stage stage) {
    Totals totals = stage.totals();
    int cores = Math.max(activity.cores(), 1);
    if (totals.tasks() < (long) MANY_TASKS_A_CORE * Math.max(cores, 4)
        || totals.taskMillis() >= SHORT_TASK_MILLIS * totals.tasks()) {
      return Optional.empty();
    }
    return advise(
        Kind.TOO_MANY_TASKS,
        "Stage %d ran %s on %s. Their work was %s in all, and the stage took %s."
            .formatted(
                stage.id(),
                count(totals.tasks(), "task"),
                count(cores, "core"),
                millis(totals.taskMillis()),
                millis(stage.millis())),
        "Each task costs time to start. Ask for fewer partitions, or call coalesce(%d)."
            .formatted(2 * cores));
  }

  private Optional<Advice> spill(Stage stage) {
    if (stage.totals().spillBytes() == 0) {
      return Optional.empty();
    }
    return advise(
        Kind.SPILL,
        "The %s of stage %d ran short of memory and wrote %s to disk."
            .formatted(
                count(stage.totals().tasks(), "task"),
                stage.id(),
                bytes(stage.totals().spillBytes())),
        "Use more partitions so that each is smaller, select fewer columns, or give Spark more memory.");
  }

  private Optional<Advice> filterNotPushed() {
    return activity.queries().stream()
        .flatMap(query -> query.plan().all())
        .filter(node -> node.name().equals("Filter"))
        .flatMap(filter -> blocked(filter).stream())
        .findFirst();
  }

  private static Optional<Advice> blocked(Operator filter) {
    boolean hidden = false;
    Operator node = filter;
    for (; BETWEEN_SCAN_AND_FILTER.contains(node.name()); node = node.children().get(0)) {
      hidden |= node.userCode();
    }
    long read = node.rows().orElse(0);
    long kept = filter.rows().orElse(0);
    if (!hidden || !node.name().matches(TAKES_FILTERS) || read < MANY_ROWS || 2 * kept > read) {
      return Optional.empty();
    }
    return advise(
        Kind.FILTER_NOT_PUSHED,
        "%s read %s, and then the filter %s kept %s."
            .formatted(node.name(), count(read, "row"), filter.detail(), number(kept)),
        "Spark cannot see inside a function. Write the test with built-ins, so that the reader can skip data.");
  }

  private Optional<Advice> largeCollect() {
    List<String> found = new ArrayList<>();
    for (Query query : activity.queries()) {
      long rows = query.plan().rows().orElse(0);
      long size = resultBytes(job -> job.query() == query.id());
      if (query.frameBytes() >= LARGE_FRAME_BYTES) {
        found.add("toFrame brought %s to the driver.".formatted(bytes(query.frameBytes())));
      } else if (Query.COLLECTING.contains(query.action()) && rows >= LARGE_RESULT_ROWS) {
        found.add("%s brought %s to the driver.".formatted(query.action(), count(rows, "row")));
      } else if (query.action().startsWith("collect") && size >= LARGE_RESULT_BYTES) {
        found.add("%s brought %s to the driver.".formatted(query.action(), bytes(size)));
      }
    }
    for (Job job : activity.jobs()) {
      long size = resultBytes(job.totals());
      if (job.query() == Job.NO_QUERY && size >= LARGE_RESULT_BYTES) {
        found.add("%s brought %s to the driver.".formatted(job.action(), bytes(size)));
      }
    }
    return found.stream()
        .findFirst()
        .flatMap(
            evidence ->
                advise(
                    Kind.LARGE_COLLECT,
                    evidence,
                    "The driver is one machine. Filter, aggregate or limit in Spark first, or write the result to a file."));
  }

  private long resultBytes(Predicate<Job> chosen) {
    return sum(activity.jobs().stream().filter(chosen).toList(), job -> resultBytes(job.totals()));
  }

  private static long resultBytes(Totals totals) {
    return Math.max(0, totals.resultBytes() - totals.tasks() * RESULT_OVERHEAD_BYTES);
  }

  private static <T> long sum(Collection<T> items, ToLongFunction<T> figure) {
    return items.stream().mapToLong(figure).sum();
  }

  private static List<Task> sorted(List<Task> tasks, ToLongFunction<Task> figure) {
    return tasks.stream().sorted(comparingLong(figure)).toList();
  }
}
