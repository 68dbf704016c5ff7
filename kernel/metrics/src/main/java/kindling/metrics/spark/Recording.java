package kindling.metrics.spark;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import kindling.metrics.Activity;
import kindling.metrics.ExecutorState;
import kindling.metrics.Job;
import kindling.metrics.Query;

/** What one recorder has been told. The listener's lock guards it. */
public final class Recording {
  private static final int RECORD_LIMIT = 10_000;
  private static final int TASK_LIMIT = 200_000;

  final List<LiveJob> jobs = new ArrayList<>();
  final List<LiveStage> stages = new ArrayList<>();
  final List<LiveStage> skipped = new ArrayList<>();
  final List<Query> queries = new ArrayList<>();
  private int tasks;
  private boolean complete = true;

  Recording() {}

  /** Returns false once the list is full. */
  <T> boolean keep(List<T> records, T added) {
    complete &= records.size() < RECORD_LIMIT;
    return records.size() < RECORD_LIMIT && records.add(added);
  }

  boolean admitsTask() {
    complete &= tasks < TASK_LIMIT;
    return tasks < TASK_LIMIT && ++tasks > 0;
  }

  Activity activity(List<ExecutorState> executors) {
    List<Job> all =
        jobs.stream().map(LiveJob::record).sorted(Comparator.comparingInt(Job::id)).toList();
    Map<Integer, Job> byId = all.stream().collect(Collectors.toMap(Job::id, Function.identity()));
    return new Activity(
        all,
        stages.stream().map(stage -> stage.record(byId)).toList(),
        skipped.stream().map(stage -> stage.record(byId)).toList(),
        List.copyOf(queries),
        executors,
        complete);
  }
}
