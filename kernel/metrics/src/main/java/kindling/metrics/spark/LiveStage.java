package kindling.metrics.spark;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import kindling.metrics.Job;
import kindling.metrics.Stage;
import kindling.metrics.Stage.CacheUse;
import kindling.metrics.Stage.Step;
import kindling.metrics.Task;
import kindling.metrics.Totals;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.scheduler.TaskInfo;
import org.apache.spark.storage.RDDInfo;

/** One attempt at a stage, as its figures come in. */
final class LiveStage {
  final int id;
  final LiveJob job;
  final int taskCount;

  /** The ids of the SQL metrics that its tasks changed, which tell its operators. */
  private final Set<Long> metrics = new HashSet<>();

  final List<Integer> broadcasts = new ArrayList<>();
  Totals totals = Totals.ZERO;

  private final int shuffle;
  private final int partitions;
  private final List<Integer> parents;
  private final List<Task> tasks = new ArrayList<>();
  private final List<Integer> sources = new ArrayList<>();
  private final List<CacheUse> caches = new ArrayList<>();
  private List<Step> steps = List.of();
  private boolean skipped;
  private long millis;

  LiveStage(StageInfo stage, LiveJob job) {
    this.job = job;
    id = stage.stageId();
    taskCount = stage.numTasks();
    shuffle = (Integer) stage.shuffleDepId().getOrElse(() -> Stage.NO_SHUFFLE);
    partitions = stage.rddInfos().head().numPartitions();
    parents = asJava(stage.parentIds()).stream().map(Integer.class::cast).toList();
  }

  /** Walks back from the stage's own RDD, as far as a full cache or a shuffle. */
  void trace(StageInfo stage, CachedBlocks blocks, IntFunction<String> cacheName) {
    Map<Object, RDDInfo> unvisited = new HashMap<>();
    asJava(stage.rddInfos()).forEach(rdd -> unvisited.put(rdd.id(), rdd));
    Map<Integer, Step> found = new TreeMap<>();
    Deque<Object> next = new ArrayDeque<>(List.of(stage.rddInfos().head().id()));
    while (!next.isEmpty()) {
      RDDInfo rdd = unvisited.remove(next.pop());
      if (rdd == null) {
        continue;
      }
      boolean cached = rdd.storageLevel().isValid();
      boolean hit = blocks.stored(rdd.id()) >= rdd.numPartitions();
      found.put(
          rdd.id(),
          new Step(rdd.scope().isEmpty() ? "RDD" : rdd.scope().get().name(), cached, false));
      if (cached) {
        boolean memory = rdd.storageLevel().useMemory();
        String name = cacheName.apply(rdd.id());
        caches.add(new CacheUse(rdd.id(), name, hit, memory, rdd.numPartitions(), 0, 0, 0));
      }
      if (!hit) {
        next.addAll(asJava(rdd.parentIds()));
        if (rdd.parentIds().isEmpty()) {
          sources.add(rdd.id());
        }
      }
    }
    List<Step> distinct = new ArrayList<>();
    for (Step step : found.values()) {
      // An operator of SQL can be several RDDs.
      boolean repeats = !distinct.isEmpty() && distinct.get(distinct.size() - 1).equals(step);
      if (job.query == Job.NO_QUERY || (!repeats && !step.name().startsWith("map"))) {
        distinct.add(step);
      }
    }
    steps = List.copyOf(distinct);
  }

  void skip() {
    skipped = true;
    sources.clear();
    caches.clear();
  }

  void changed(long metric) {
    metrics.add(metric);
  }

  boolean changedAny(Set<Long> some) {
    return !Collections.disjoint(some, metrics);
  }

  /** Replaces the names of RDDs, which for SQL say little, by those of the query's operators. */
  void name(List<Operators.Placed> operators) {
    List<Step> own = new ArrayList<>();
    for (Operators.Placed operator : operators) {
      if (changedAny(operator.metrics())) {
        own.add(operator.step());
      }
    }
    if (!own.isEmpty()) {
      if (!caches.isEmpty() && own.stream().noneMatch(Step::cached)) {
        own.add(new Step("InMemoryRelation", true, false));
      }
      steps = List.copyOf(own);
    }
  }

  /** Returns the task's own figures. */
  Totals add(SparkListenerTaskEnd event, boolean keep) {
    TaskInfo info = event.taskInfo();
    // A task that was lost with its executor has none.
    TaskMetrics m = Objects.requireNonNullElseGet(event.taskMetrics(), TaskMetrics::new);
    Totals task =
        new Totals(
            1,
            info.failed() ? 1 : 0,
            m.executorRunTime(),
            m.jvmGCTime(),
            m.inputMetrics().bytesRead(),
            m.inputMetrics().recordsRead(),
            m.shuffleReadMetrics().totalBytesRead(),
            m.shuffleReadMetrics().recordsRead(),
            m.shuffleWriteMetrics().bytesWritten(),
            m.shuffleWriteMetrics().recordsWritten(),
            m.diskBytesSpilled(),
            m.resultSize());
    totals = totals.plus(task);
    job.totals = job.totals.plus(task);
    if (keep) {
      // The driver hears of the end only after the core has started its next task.
      long held = m.executorDeserializeTime() + m.executorRunTime() + m.resultSerializationTime();
      tasks.add(
          new Task(
              info.partitionId(),
              info.executorId().intern(),
              info.launchTime(),
              event.taskMetrics() == null ? info.duration() : Math.min(held, info.duration()),
              task.rowsRead(),
              task.inputBytes() + task.shuffleReadBytes(),
              !info.successful()));
    }
    return task;
  }

  void end(StageInfo stage, CachedBlocks blocks) {
    if (stage.submissionTime().isDefined() && stage.completionTime().isDefined()) {
      millis = (Long) stage.completionTime().get() - (Long) stage.submissionTime().get();
    }
    caches.replaceAll(blocks::measure);
  }

  Stage record(Map<Integer, Job> jobs) {
    return new Stage(
        id,
        Objects.requireNonNull(jobs.get(job.id)),
        skipped,
        shuffle,
        parents,
        List.copyOf(broadcasts),
        partitions,
        steps,
        List.copyOf(sources),
        List.copyOf(caches),
        millis,
        totals,
        List.copyOf(tasks));
  }
}
