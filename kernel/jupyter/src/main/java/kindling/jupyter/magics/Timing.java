package kindling.jupyter.magics;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import kindling.jupyter.display.Values;
import kindling.jupyter.errors.UserError;
import kindling.repl.CompileError;
import kindling.repl.Result;
import kindling.repl.Runner.Work;
import kindling.repl.Source;
import kindling.repl.spark.SparkObjects;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.jspecify.annotations.Nullable;

/** {@code %time} and {@code %timeit}. Compiling the code and starting Spark are not counted. */
final class Timing {
  private static final long WARM_UP_NANOS = 500_000_000;
  private static final long RUN_NANOS = 100_000_000;
  private static final long SLOW_NANOS = 2_000_000_000;

  private final Shell shell;

  /** Takes each result, so that the JIT cannot discard the work. */
  private volatile @Nullable Object sink;

  Timing(Shell shell) {
    this.shell = shell;
  }

  @Nullable Result once(Source arguments, Source body) throws CompileError, ExecutionException {
    long before = shell.repl().runNanos() + shell.callNanos();
    Result result = shell.run(body);
    // Showing a Dataset is what runs it.
    Result shown =
        result == null ? null : new Result(shell.call(() -> Values.render(result.value())));
    long nanos = shell.repl().runNanos() + shell.callNanos() - before;
    shell.display(new DisplayData("Wall time: " + duration((double) nanos)));
    return shown;
  }

  @Nullable Result repeatedly(Source arguments, Source body)
      throws CompileError, ExecutionException {
    Work<?> code = compile(body);
    shell.display(new DisplayData(shell.call(() -> measure(code))));
    Object last = sink;
    sink = null;
    if (last != null && SparkObjects.isDistributed(last.getClass())) {
      shell.display(
          Values.note(
              "The last statement only describes data, and runs no job. To time the query, end it with an action such as count() or toFrame(…)."));
    }
    return null;
  }

  /** Makes the code a lambda, on its own lines, that returns its last expression if it can. */
  private Work<?> compile(Source body) throws CompileError, ExecutionException {
    List<Source> statements = shell.repl().split(body);
    if (statements.isEmpty()) {
      throw new UserError("%timeit needs code to time.");
    }
    Source last = statements.get(statements.size() - 1);
    String head =
        "("
            + Work.class.getCanonicalName()
            + "<Object>) () -> { if (true) {"
            + "\n".repeat(body.line(0) - 1)
            + body.whole().substring(body.start(), last.start());
    String tail = (last.text().endsWith(";") ? "" : ";") + "\n} return null; }";
    try {
      return lambda(body, head + "return " + last.text() + tail);
    } catch (CompileError hasNoValue) {
      return lambda(body, head + last.text() + tail);
    }
  }

  private Work<?> lambda(Source body, String code) throws CompileError, ExecutionException {
    Result result = Objects.requireNonNull(shell.repl().run(Source.of(body.cell(), code)));
    return (Work<?>) Objects.requireNonNull(result.value());
  }

  private String measure(Work<?> code) throws Throwable {
    long loops = 1;
    long warmUp = time(code, loops);
    for (long last = warmUp; warmUp < WARM_UP_NANOS; warmUp += last) {
      loops *= last < RUN_NANOS ? 2 : 1;
      last = time(code, loops);
    }
    SummaryStatistics runs = new SummaryStatistics();
    do {
      runs.addValue((double) time(code, loops) / loops);
    } while (runs.getN() < (runs.getMean() > SLOW_NANOS ? 3 : 7));
    return "%s ± %s a loop (mean ± standard deviation of %d runs of %,d, after %s of warm-up)"
        .formatted(
            duration(runs.getMean()),
            duration(runs.getStandardDeviation()),
            runs.getN(),
            loops,
            duration((double) warmUp));
  }

  private long time(Work<?> code, long loops) throws Throwable {
    long start = System.nanoTime();
    for (long i = 0; i < loops; i++) {
      sink = code.run();
    }
    return System.nanoTime() - start;
  }

  static String duration(double nanos) {
    List<String> units = List.of("ns", "µs", "ms", "s");
    BigDecimal value = new BigDecimal(nanos, new MathContext(3));
    int unit = 0;
    for (; unit < units.size() - 1 && value.doubleValue() >= 1000; unit++) {
      value = value.movePointLeft(3);
    }
    return value.stripTrailingZeros().toPlainString() + " " + units.get(unit);
  }
}
