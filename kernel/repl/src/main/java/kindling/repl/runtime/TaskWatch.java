package kindling.repl.runtime;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** A Spark plugin that stops busy notebook code in cancelled tasks, which Spark alone cannot. */
public final class TaskWatch implements SparkPlugin {
  @Override
  public @Nullable DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new Watch();
  }

  private static final class Watch implements ExecutorPlugin {
    private static final long PERIOD_MILLIS = 200;
    private static final int CHECKS_BEFORE_FORCE = 5;

    private final Map<TaskContext, Thread> running = new ConcurrentHashMap<>();
    private final Map<TaskContext, Integer> checksSinceCancel = new HashMap<>();
    private final ScheduledExecutorService timer =
        Executors.newSingleThreadScheduledExecutor(
            BasicThreadFactory.builder().namingPattern("task-watch").daemon(true).build());

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It repeats until shutdown.
    public void init(PluginContext context, Map<String, String> settings) {
      timer.scheduleWithFixedDelay(
          this::check, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void check() {
      checksSinceCancel.keySet().retainAll(running.keySet());
      running.forEach(
          (task, thread) -> {
            if (task.isInterrupted()
                && checksSinceCancel.merge(task, 1, Integer::sum) == CHECKS_BEFORE_FORCE
                && isInNotebookCode(thread)) {
              Force.toThrow(thread, new TaskKilledException("interrupted"));
            }
          });
      Interrupts.stopTasks(!checksSinceCancel.isEmpty());
    }

    private static boolean isInNotebookCode(Thread thread) {
      return Stream.of(thread.getStackTrace())
          .anyMatch(frame -> Names.isNotebook(frame.getClassName()));
    }

    @Override
    public void onTaskStart() {
      TaskContext task = TaskContext.get();
      running.put(task, Thread.currentThread());
      task.addTaskCompletionListener(
          (TaskCompletionListener)
              finished -> {
                running.remove(task);
              });
    }

    @Override
    public void shutdown() {
      timer.shutdownNow();
    }
  }
}
