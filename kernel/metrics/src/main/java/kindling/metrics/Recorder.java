package kindling.metrics;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import kindling.frames.embed.FrameCollected;
import kindling.metrics.Activity.Job;
import kindling.metrics.Activity.Query;
import kindling.metrics.Activity.Stage;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerBlockUpdated;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerUnpersistRDD;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.storage.BlockUpdatedInfo;
import org.apache.spark.storage.RDDBlockId;
import org.apache.spark.storage.RDDInfo;
import scala.jdk.javaapi.CollectionConverters;

/** Listens to Spark from its creation until it is closed, and keeps a bounded number of records. */
public final class Recorder implements AutoCloseable {
  private static final int RECORD_LIMIT = 10_000;
  private static final long DELIVERY_MILLIS = 60_000;
  private static final Set<String> COLLECTING =
      Set.of("collect", "collectAsList", "collectResult", "head", "tail", "toLocalIterator");

  private final SparkContext context;
  private final Listener listener = new Listener();

  /** Starts to listen: {@code try (var recorder = new Recorder(spark)) { ... }}. */
  public Recorder(SparkSession spark) {
    context = spark.sparkContext();
    awaitEvents();
    for (var rdd : CollectionConverters.asJava(context.statusStore().rddList(true))) {
      for (var partition : CollectionConverters.asJava(rdd.partitions().get())) {
        String block = partition.blockName();
        listener
            .cached(rdd.id())
            .set(Integer.parseInt(block.substring(block.lastIndexOf('_') + 1)));
      }
    }
    context.addSparkListener(listener);
  }

  /** What has run so far: {@code recorder.activity().shuffles()}. */
  public Activity activity() {
    awaitEvents();
    return listener.activity();
  }

  /** Stops listening: {@code recorder.close()}. */
  @Override
  public void close() {
    context.removeSparkListener(listener);
  }

  private void awaitEvents() {
    try {
      context.listenerBus().waitUntilEmpty(DELIVERY_MILLIS);
    } catch (TimeoutException e) {
      throw new IllegalStateException("Spark did not finish reporting what it ran.", e);
    }
  }

  private static final class Listener extends SparkListener {
    private final List<Job> jobs = new ArrayList<>();
    private final List<Stage> stages = new ArrayList<>();
    private final List<Query> queries = new ArrayList<>();
    private final Map<Integer, Job> runningJobOfStage = new HashMap<>();
    private final Map<Integer, BitSet> cachedPartitions = new HashMap<>();
    private boolean complete = true;

    synchronized Activity activity() {
      return new Activity(List.copyOf(jobs), List.copyOf(stages), List.copyOf(queries), complete);
    }

    private <T> void keep(List<T> records, T added) {
      if (records.size() < RECORD_LIMIT) {
        records.add(added);
      } else {
        complete = false;
      }
    }

    synchronized BitSet cached(int rdd) {
      return cachedPartitions.computeIfAbsent(rdd, id -> new BitSet());
    }

    @Override
    public synchronized void onJobStart(SparkListenerJobStart start) {
      String query = start.properties().getProperty(SQLExecution.EXECUTION_ID_KEY());
      List<StageInfo> own = CollectionConverters.asJava(start.stageInfos());
      // The last stage is named after the call, as in "collect at Main.java:3".
      String call =
          own.stream()
              .max(Comparator.comparingInt(StageInfo::stageId))
              .map(StageInfo::name)
              .orElse("");
      Job job =
          new Job(
              start.jobId(),
              query == null ? Activity.NO_QUERY : Long.parseLong(query),
              call.replaceFirst(" at .*", ""));
      keep(jobs, job);
      own.forEach(stage -> runningJobOfStage.put(stage.stageId(), job));
    }

    @Override
    public synchronized void onJobEnd(SparkListenerJobEnd end) {
      runningJobOfStage.values().removeIf(job -> job.id() == end.jobId());
    }

    @Override
    public synchronized void onStageSubmitted(SparkListenerStageSubmitted submitted) {
      StageInfo stage = submitted.stageInfo();
      Job job = runningJobOfStage.get(stage.stageId());
      if (job != null && stage.numTasks() > 0) {
        keep(
            stages,
            new Stage(stage.stageId(), job, stage.shuffleDepId().isDefined(), sources(stage)));
      }
    }

    /** Walks back from the stage's own RDD, as far as a full cache or a shuffle. */
    private List<Integer> sources(StageInfo stage) {
      Map<Object, RDDInfo> unvisited = new HashMap<>();
      CollectionConverters.asJava(stage.rddInfos()).forEach(rdd -> unvisited.put(rdd.id(), rdd));
      List<Integer> sources = new ArrayList<>();
      Deque<Object> next = new ArrayDeque<>(List.of(stage.rddInfos().head().id()));
      while (!next.isEmpty()) {
        RDDInfo rdd = unvisited.remove(next.pop());
        if (rdd != null && !isCached(rdd)) {
          next.addAll(CollectionConverters.asJava(rdd.parentIds()));
          if (rdd.parentIds().isEmpty()) {
            sources.add(rdd.id());
          }
        }
      }
      return List.copyOf(sources);
    }

    private boolean isCached(RDDInfo rdd) {
      return cachedPartitions.getOrDefault(rdd.id(), new BitSet()).cardinality()
          >= rdd.numPartitions();
    }

    @Override
    public synchronized void onBlockUpdated(SparkListenerBlockUpdated event) {
      BlockUpdatedInfo update = event.blockUpdatedInfo();
      if (update.blockId() instanceof RDDBlockId block) {
        cached(block.rddId()).set(block.splitIndex(), update.storageLevel().isValid());
      }
    }

    @Override
    public synchronized void onUnpersistRDD(SparkListenerUnpersistRDD event) {
      cachedPartitions.remove(event.rddId());
    }

    @Override
    public synchronized void onOtherEvent(SparkListenerEvent event) {
      if (event instanceof FrameCollected frame) {
        keep(queries, new Query(frame.executionId(), "toFrame", frame::rows));
      } else if (event instanceof SparkListenerSQLExecutionEnd end
          && end.executionName().isDefined()
          && end.executionFailure().isEmpty()
          && !end.executionName().contains("toFrame")) {
        String action = end.executionName().get();
        LongSupplier rows =
            COLLECTING.contains(action) ? recount(end.qe().executedPlan(), action) : () -> 0;
        keep(queries, new Query(end.executionId(), action, rows));
      }
    }

    /** Plans that take a few rows give exactly those only when they are collected. */
    private static LongSupplier recount(SparkPlan plan, String action) {
      return action.equals("head") || action.equals("tail")
          ? () -> plan.executeCollect().length
          : () -> plan.execute().count();
    }
  }
}
