package kindling.metrics.spark;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.EvictingQueue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.TimeoutException;
import kindling.frames.spark.Caches;
import kindling.metrics.Activity;
import kindling.metrics.ExecutorState;
import kindling.metrics.Job;
import kindling.metrics.Progress;
import kindling.metrics.Totals;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.Resubmitted$;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerBlockUpdated;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerUnpersistRDD;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.status.api.v1.ExecutorSummary;
import org.jspecify.annotations.Nullable;

/**
 * The one listener of a Spark application. It always adds up each job's figures, and keeps stages,
 * tasks and plans only for the recordings that are open.
 */
public final class Listener extends SparkListener {
  private static final int JOBS_KEPT = 200;
  private static final int FAILED_STAGES_KEPT = 16;
  private static final long DELIVERY_MILLIS = 60_000;

  /** A JVM has one Spark application at a time. */
  private static @Nullable Listener current;

  private record Attempt(int stage, int number) {
    Attempt(StageInfo stage) {
      this(stage.stageId(), stage.attemptNumber());
    }
  }

  private final SparkSession spark;
  private final SparkContext context;
  private final CachedBlocks blocks;
  private final Queries queries = new Queries();
  private final Queue<LiveJob> latest = EvictingQueue.create(JOBS_KEPT);
  private final Map<Integer, LiveJob> runningJobs = new LinkedHashMap<>();
  private final Map<Attempt, LiveStage> runningStages = new LinkedHashMap<>();

  /** The tasks that such a stage kills end after it does. */
  private final Cache<Attempt, LiveStage> failedStages =
      CacheBuilder.newBuilder().maximumSize(FAILED_STAGES_KEPT).build();

  private final Map<Integer, LiveJob> jobOfStartedStage = new HashMap<>();
  private final List<Recording> recordings = new ArrayList<>();
  private final Map<String, Totals> totalsOfExecutor = new HashMap<>();
  private Tally tally = new Tally();

  private Listener(SparkSession spark) {
    this.spark = spark;
    context = spark.sparkContext();
    blocks = new CachedBlocks(context);
  }

  /** The listener of a session's application, which the first call adds to it. */
  public static synchronized Listener of(SparkSession spark) {
    if (current == null || current.context != spark.sparkContext()) {
      current = new Listener(spark);
      current.context.addSparkListener(current);
    }
    return current;
  }

  /** Waits until every event so far has been delivered. */
  public void catchUp() {
    try {
      if (!context.isStopped()) {
        context.listenerBus().waitUntilEmpty(DELIVERY_MILLIS);
      }
    } catch (TimeoutException e) {
      throw new IllegalStateException("Spark did not finish reporting what it ran.", e);
    }
  }

  /** Starts a recording. */
  public Recording open() {
    catchUp();
    Recording recording = new Recording();
    synchronized (this) {
      recordings.add(recording);
    }
    return recording;
  }

  /** What a recording holds. */
  public Activity activity(Recording recording) {
    List<ExecutorState> executors = executors();
    synchronized (this) {
      return recording.activity(executors);
    }
  }

  /** Ends a recording. */
  public synchronized void close(Recording recording) {
    recordings.remove(recording);
    latest.forEach(job -> job.recordings.remove(recording));
    runningJobs.values().forEach(job -> job.recordings.remove(recording));
    if (recordings.isEmpty()) {
      queries.forget();
    }
  }

  /** The latest jobs. */
  public List<Job> jobs() {
    catchUp();
    synchronized (this) {
      return latest.stream().map(LiveJob::record).sorted(Comparator.comparingInt(Job::id)).toList();
    }
  }

  /** The driver, and then the executors by number. */
  public List<ExecutorState> executors() {
    catchUp();
    if (context.isStopped()) {
      return List.of();
    }
    return asJava(context.statusStore().executorList(false)).stream()
        .sorted(Comparator.comparingLong(executor -> NumberUtils.toLong(executor.id(), -1)))
        .map(this::state)
        .toList();
  }

  /** For the driver, Spark gives the age of the process as its time in tasks. */
  private synchronized ExecutorState state(ExecutorSummary executor) {
    return new ExecutorState(
        executor.id(),
        executor.isActive(),
        executor.totalCores(),
        totalsOfExecutor.getOrDefault(executor.id(), Totals.ZERO),
        executor.memoryUsed(),
        executor.maxMemory(),
        executor.diskUsed());
  }

  /** Counts from now. */
  public synchronized void resetProgress() {
    tally = new Tally();
  }

  /** The count so far. */
  public synchronized Progress progress() {
    return tally.progress(runningStages.values());
  }

  @Override
  public synchronized void onJobStart(SparkListenerJobStart event) {
    LiveJob job = new LiveJob(event, tally);
    latest.add(job);
    runningJobs.put(job.id, job);
    recordings.stream().filter(r -> r.keep(r.jobs, job)).forEach(job.recordings::add);
  }

  @Override
  public synchronized void onStageSubmitted(SparkListenerStageSubmitted event) {
    StageInfo info = event.stageInfo();
    // A stage that runs again, after an executor was lost, is no longer waiting.
    LiveJob job =
        runningJobs.values().stream()
            .filter(candidate -> candidate.waiting.containsKey(info.stageId()))
            .findFirst()
            .orElse(jobOfStartedStage.get(info.stageId()));
    if (job == null || info.numTasks() == 0) {
      return;
    }
    job.stages += job.waiting.remove(info.stageId()) != null ? 1 : 0;
    jobOfStartedStage.put(info.stageId(), job);
    LiveStage stage = new LiveStage(info, job);
    runningStages.put(new Attempt(info), stage);
    if (!job.recordings.isEmpty()) {
      stage.trace(info, blocks, rdd -> Caches.name(spark, rdd));
      job.recordings.forEach(recording -> recording.keep(recording.stages, stage));
    }
  }

  @Override
  public synchronized void onTaskEnd(SparkListenerTaskEnd event) {
    Attempt attempt = new Attempt(event.stageId(), event.stageAttemptId());
    LiveStage stage = runningStages.getOrDefault(attempt, failedStages.getIfPresent(attempt));
    // When an executor is lost, Spark announces the end of its finished tasks a second time.
    if (stage == null || event.reason() instanceof Resubmitted$) {
      return;
    }
    boolean keep = false;
    for (Recording recording : stage.job.recordings) {
      keep |= recording.admitsTask();
    }
    totalsOfExecutor.merge(event.taskInfo().executorId(), stage.add(event, keep), Totals::plus);
    if (!stage.job.recordings.isEmpty()) {
      queries.add(event.taskInfo(), stage);
    }
  }

  @Override
  public synchronized void onStageCompleted(SparkListenerStageCompleted event) {
    LiveStage stage = runningStages.remove(new Attempt(event.stageInfo()));
    if (stage != null) {
      stage.end(event.stageInfo(), blocks);
      stage.job.tally.stageEnded(stage);
      if (event.stageInfo().failureReason().isDefined()) {
        failedStages.put(new Attempt(event.stageInfo()), stage);
      }
    }
  }

  @Override
  public synchronized void onJobEnd(SparkListenerJobEnd event) {
    LiveJob job = runningJobs.remove(event.jobId());
    if (job == null) {
      return;
    }
    jobOfStartedStage.values().removeIf(job::equals);
    for (StageInfo info : job.end(event)) {
      for (Recording recording : job.recordings) {
        LiveStage stage = new LiveStage(info, job);
        stage.trace(info, blocks, rdd -> "");
        stage.skip();
        recording.keep(recording.skipped, stage);
      }
    }
    // A stage that it shares with another job can outlive it.
    if (runningJobs.isEmpty()) {
      runningStages.clear();
    }
  }

  @Override
  public synchronized void onBlockUpdated(SparkListenerBlockUpdated event) {
    blocks.update(event.blockUpdatedInfo());
  }

  @Override
  public synchronized void onUnpersistRDD(SparkListenerUnpersistRDD event) {
    blocks.dropRdd(event.rddId());
  }

  @Override
  public synchronized void onExecutorRemoved(SparkListenerExecutorRemoved event) {
    blocks.dropExecutor(event.executorId());
  }

  @Override
  public synchronized void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof SparkListenerSQLExecutionEnd end && end.executionName().isDefined()) {
      // Adaptive execution starts a query's jobs from a pool, so their own names say nothing.
      latest.stream()
          .filter(job -> job.query == end.executionId())
          .forEach(job -> job.action = end.executionName().get());
    }
    if (!recordings.isEmpty()) {
      queries.hear(event, recordings);
    }
  }
}
