package kindling.metrics.spark;

import java.util.Collection;
import kindling.metrics.Progress;
import kindling.metrics.Progress.Running;

/** Counts the work of the jobs that start after it is made. */
final class Tally {
  final long since = System.currentTimeMillis();
  private int jobs;
  private int runningJobs;
  private int failedJobs;
  private int stages;
  private long tasks;
  private long busyMillis;
  private long busySince;

  void jobStarted(long time) {
    jobs++;
    if (runningJobs++ == 0) {
      busySince = time;
    }
  }

  void stageEnded(LiveStage stage) {
    stages++;
    tasks += stage.totals.tasks();
  }

  void jobEnded(long time, boolean failed) {
    failedJobs += failed ? 1 : 0;
    if (--runningJobs == 0) {
      busyMillis += time - busySince;
    }
  }

  Progress progress(Collection<LiveStage> running) {
    return new Progress(
        jobs,
        failedJobs,
        stages,
        tasks,
        busyMillis + (runningJobs > 0 ? System.currentTimeMillis() - busySince : 0),
        running.stream()
            .filter(stage -> stage.job.tally == this)
            .map(s -> new Running(s.id, s.totals.tasks() - s.totals.failedTasks(), s.taskCount))
            .toList());
  }
}
