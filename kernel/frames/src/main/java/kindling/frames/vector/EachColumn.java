package kindling.frames.vector;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;

/** Works on the columns of a large table at once. */
public final class EachColumn {
  private static final long PARALLEL_FROM_CELLS = 500_000;

  private EachColumn() {}

  /** The work's result for each column. In a task it keeps to the task's own core. */
  public static <T> List<T> map(int columns, long rows, IntFunction<T> work) {
    if (rows * columns < PARALLEL_FROM_CELLS || TaskContext.get() != null) {
      List<T> results = new ArrayList<>(columns);
      for (int i = 0; i < columns; i++) {
        results.add(work.apply(i));
      }
      return results;
    }
    // A parallel stream would share out runs of columns, whose costs differ widely.
    List<ForkJoinTask<T>> tasks =
        IntStream.range(0, columns).mapToObj(i -> ForkJoinTask.adapt(() -> work.apply(i))).toList();
    return ForkJoinTask.invokeAll(tasks).stream().map(ForkJoinTask::join).toList();
  }
}
