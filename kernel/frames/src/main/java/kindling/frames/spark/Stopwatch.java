package kindling.frames.spark;

import com.google.common.collect.AbstractIterator;
import java.util.Iterator;
import java.util.function.Supplier;
import kindling.frames.vector.Batch;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** Times the making of batches in one task, and adds the time to a metric when the task ends. */
final class Stopwatch {
  private long nanos;

  Stopwatch(SQLMetric metric) {
    long unit = metric.metricType().equals("nsTiming") ? 1 : 1_000_000;
    Calls.afterTask(() -> metric.add(Math.max(nanos, 0) / unit));
  }

  /** Counts the time spent in making these batches. */
  Iterator<Batch> of(Supplier<Iterator<Batch>> work) {
    long start = System.nanoTime();
    Iterator<Batch> batches = work.get();
    nanos += System.nanoTime() - start;
    return timed(batches, 1);
  }

  /** Takes off the time spent waiting for these. */
  Iterator<Batch> without(Iterator<Batch> input) {
    return timed(input, -1);
  }

  private Iterator<Batch> timed(Iterator<Batch> batches, int sign) {
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Batch computeNext() {
        long start = System.nanoTime();
        Batch next = batches.hasNext() ? batches.next() : endOfData();
        long took = System.nanoTime() - start;
        nanos += sign * took;
        return next;
      }
    };
  }
}
