package kindling.metrics.spark;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import kindling.metrics.Job;
import kindling.metrics.Job.Status;
import kindling.metrics.Totals;
import org.apache.spark.scheduler.JobSucceeded$;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.execution.SQLExecution;
import scala.jdk.javaapi.CollectionConverters;

/** A job's figures as they come in. */
final class LiveJob {
  final int id;
  final long query;
  final long start;
  final Tally tally;

  /** The stages that it needs and that have not started. */
  final Map<Integer, StageInfo> waiting = new TreeMap<>();

  /** Those that want its details. */
  final List<Recording> recordings = new ArrayList<>();

  String action;
  int stages;
  Totals totals = Totals.ZERO;

  private final String cell;
  private Status status = Status.RUNNING;
  private int skippedStages;
  private long end;

  LiveJob(SparkListenerJobStart event, Tally latest) {
    Properties properties = Objects.requireNonNullElseGet(event.properties(), Properties::new);
    id = event.jobId();
    start = event.time();
    query =
        Long.parseLong(
            properties.getProperty(SQLExecution.EXECUTION_ID_KEY(), String.valueOf(Job.NO_QUERY)));
    cell = properties.getProperty(Job.CELL_PROPERTY, "");
    // Events come late, so a job may be heard of after a tally that it started before.
    tally = start >= latest.since ? latest : new Tally();
    tally.jobStarted(start);
    CollectionConverters.asJava(event.stageInfos()).forEach(s -> waiting.put(s.stageId(), s));
    // The last stage is named after the call, as in "collect at Main.java:3".
    action =
        waiting.values().stream()
            .max(Comparator.comparingInt(StageInfo::stageId))
            .map(stage -> stage.name().replaceFirst(" at .*", ""))
            .orElse("");
  }

  /** Returns the stages that were skipped. A failed job's may just never have been reached. */
  List<StageInfo> end(SparkListenerJobEnd event) {
    end = event.time();
    status = event.jobResult() instanceof JobSucceeded$ ? Status.SUCCEEDED : Status.FAILED;
    List<StageInfo> skipped =
        status == Status.SUCCEEDED ? List.copyOf(waiting.values()) : List.of();
    skippedStages = skipped.size();
    tally.jobEnded(end, status == Status.FAILED);
    waiting.clear();
    return skipped;
  }

  Job record() {
    long millis = (status == Status.RUNNING ? System.currentTimeMillis() : end) - start;
    return new Job(id, query, action, cell, status, start, millis, stages, skippedStages, totals);
  }
}
