package kindling.metrics.spark;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import kindling.frames.embed.FrameCollected;
import kindling.metrics.Operator;
import kindling.metrics.Query;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.TaskInfo;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.ui.SparkListenerDriverAccumUpdates;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.jspecify.annotations.Nullable;

/**
 * Makes the records of SQL executions. It adds up operators' metrics from events, as those in the
 * plan itself may already belong to the Dataset's next action.
 */
final class Queries {
  private final Map<Long, Long> metrics = new HashMap<>();
  private final Map<Long, FrameCollected> frames = new HashMap<>();

  void add(TaskInfo task, LiveStage stage) {
    for (AccumulableInfo metric : asJava(task.accumulables())) {
      if (metric.metadata().contains("sql") && metric.update().get() instanceof Long value) {
        stage.changed(metric.id());
        metrics.merge(metric.id(), task.successful() ? value : 0, Long::sum);
      }
    }
  }

  void hear(SparkListenerEvent event, List<Recording> recordings) {
    if (event instanceof FrameCollected frame) {
      frames.put(frame.executionId(), frame);
    } else if (event instanceof SparkListenerDriverAccumUpdates updates) {
      asJava(updates.accumUpdates()).forEach(u -> metrics.put((Long) u._1(), (Long) u._2()));
    } else if (event instanceof SparkListenerSQLExecutionEnd end
        && end.executionName().isDefined()
        && end.qe() != null) {
      end(end, recordings);
    }
  }

  private void end(SparkListenerSQLExecutionEnd end, List<Recording> recordings) {
    long id = end.executionId();
    FrameCollected frame = frames.remove(id);
    boolean ranJobs =
        recordings.stream().flatMap(r -> r.jobs.stream()).anyMatch(j -> j.query == id);
    boolean failed = end.executionFailure().isDefined();
    // It may have failed for want of a plan.
    if (failed && !ranJobs) {
      return;
    }
    String action = end.executionName().get();
    SparkPlan physical = end.qe().executedPlan();
    Operators operators = new Operators(metrics);
    Operator plan = operators.read(physical);
    LongSupplier rows = failed ? () -> 0 : rowsCollected(physical, action, frame);
    Query query =
        new Query(
            id, action, end.duration() / 1_000_000, plan, frame == null ? 0 : frame.bytes(), rows);
    recordings.forEach(recording -> recording.keep(recording.queries, query));
    List<LiveStage> stages =
        recordings.stream()
            .flatMap(r -> r.stages.stream())
            .filter(s -> s.job.query == id)
            .distinct()
            .toList();
    stages.forEach(stage -> stage.name(operators.placed()));
    for (Operators.Broadcast broadcast : operators.broadcasts()) {
      List<Integer> senders =
          stages.stream().filter(s -> s.changedAny(broadcast.from())).map(s -> s.id).toList();
      stages.stream()
          .filter(s -> s.changedAny(broadcast.to()))
          .forEach(s -> s.broadcasts.addAll(senders));
    }
    operators.placed().forEach(operator -> metrics.keySet().removeAll(operator.metrics()));
  }

  private static LongSupplier rowsCollected(
      SparkPlan plan, String action, @Nullable FrameCollected frame) {
    if (frame != null) {
      return frame::rows;
    }
    if (!Query.COLLECTING.contains(action)) {
      return () -> 0;
    }
    // Plans that take a few rows give exactly those only when they are collected.
    return action.equals("head") || action.equals("tail")
        ? () -> plan.executeCollect().length
        : () -> plan.execute().count();
  }

  void forget() {
    metrics.clear();
    frames.clear();
  }
}
