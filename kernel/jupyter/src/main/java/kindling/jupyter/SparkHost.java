package kindling.jupyter;

import java.util.List;
import java.util.Set;
import kindling.frames.embed.Embedding;
import kindling.jupyter.display.Values;
import kindling.jupyter.protocol.Output;
import kindling.jupyter.spark.SparkService;
import kindling.metrics.Job;
import kindling.repl.Host;
import kindling.repl.Repl;
import kindling.repl.Variable;
import kindling.repl.runtime.Versions;
import kindling.repl.spark.SparkObjects;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** Gives cells their Spark session. Plain Java runs at once; code that names Spark waits for it. */
final class SparkHost implements Host {
  private static final List<String> NEED_SPARK =
      List.of(
          "org.apache.spark.",
          "kindling.frames.",
          "kindling.checks.",
          "kindling.samples.",
          "kindling.metrics.",
          "kindling.jupyter.plots.");

  private final SparkService spark;
  private final Output output;
  private volatile @Nullable Repl repl;
  private @Nullable SparkSession inUse;
  private long waitNanos;
  private volatile String cell = "";

  SparkHost(SparkService spark, Output output) {
    this.spark = spark;
    this.output = output;
  }

  void serve(Repl started) {
    repl = started;
  }

  void cellBegins(String name) {
    cell = name;
  }

  @Override
  public void beforeStatement(Set<String> classNames) throws InterruptedException {
    if (classNames.stream().anyMatch(name -> name.startsWith("tech.tablesaw."))) {
      Embedding.initialise();
    }
    if (classNames.stream().anyMatch(name -> NEED_SPARK.stream().anyMatch(name::startsWith))) {
      awaitSpark();
    } else {
      prepareThread();
    }
  }

  SparkSession awaitSpark() throws InterruptedException {
    long start = System.nanoTime();
    SparkSession session = spark.await();
    waitNanos += System.nanoTime() - start;
    if (inUse != null && inUse != session) {
      note("This is a new Spark session." + toRebuild());
    }
    inUse = session;
    prepareThread();
    return session;
  }

  long waitNanos() {
    return waitNanos;
  }

  /** Sets what jobs and threads that the cell starts will inherit. */
  void prepareThread() {
    output.adoptNewThreads();
    SparkSession session = spark.running();
    if (session != null && repl != null) {
      session.sparkContext().setInterruptOnCancel(true);
      session.sparkContext().setLocalProperty(Job.CELL_PROPERTY, cell);
      session.sparkContext().setLocalProperty(Versions.PROPERTY, repl.codeVersions());
    }
  }

  void afterCell() {
    if (inUse != null && inUse.sparkContext().isStopped()) {
      inUse = null;
      note(
          "Spark has stopped. The next cell that uses spark or sc starts a new session."
              + toRebuild());
    }
  }

  private String toRebuild() {
    List<Variable> variables = repl == null ? List.of() : repl.variables();
    List<String> stale =
        variables.stream().filter(v -> belongsToSession(v.value())).map(Variable::name).toList();
    return " Frames and functions are kept; views and cached data are not."
        + (stale.isEmpty() ? "" : " Make these again: " + String.join(", ", stale) + ".");
  }

  private static boolean belongsToSession(@Nullable Object value) {
    return value instanceof Broadcast<?>
        || (value != null && SparkObjects.isDistributed(value.getClass()));
  }

  @Override
  public void cancelWork() {
    spark.cancelJobs();
  }

  @Override
  public void note(String line) {
    output.display(Values.note(line));
  }

  @Override
  public boolean isData(Object value) {
    return value instanceof Table || value instanceof Column<?>;
  }

  @Override
  public Object portable(Object value) {
    return Embedding.portable(value);
  }
}
