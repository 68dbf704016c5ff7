package kindling.metrics;

import java.util.List;

/**
 * How far the jobs that started after some moment have got.
 *
 * @param stages how many have ended
 * @param tasks how many have ended
 * @param busyMillis how long at least one job has been running
 */
public record Progress(
    int jobs, int failedJobs, int stages, long tasks, long busyMillis, List<Running> running) {
  /** A stage that is under way. */
  public record Running(int stage, long done, int tasks) {}
}
