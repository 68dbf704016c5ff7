package kindling.jupyter.magics;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import java.util.concurrent.ExecutionException;
import kindling.jupyter.display.Values;
import kindling.repl.CompileError;
import kindling.repl.Repl;
import kindling.repl.Result;
import kindling.repl.Runner.Work;
import kindling.repl.Source;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** What magics can do with the notebook. */
public interface Shell {
  /** The REPL. */
  Repl repl();

  /** Runs code that may hold magics. */
  @Nullable Result run(Source code) throws CompileError, ExecutionException;

  /** Does work as the cell's own code: it can be interrupted, and so can its jobs. */
  <T> T call(Work<T> work) throws ExecutionException;

  /** The time spent in {@link #call} so far, less waiting for Spark to start. */
  long callNanos();

  /** Waits for the session. Call it inside {@link #call}. */
  SparkSession spark() throws InterruptedException;

  /** Shows something under the cell. */
  void display(DisplayData data);

  /** Shows a result, if there is one, before the cell has ended. */
  default void show(@Nullable Result result) throws ExecutionException {
    if (result != null) {
      display(call(() -> Values.render(result.value())));
    }
  }
}
