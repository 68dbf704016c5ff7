package kindling.jupyter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.spencerpark.jupyter.kernel.ReplacementOptions;
import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import kindling.jupyter.diagnostics.LiveProgress;
import kindling.jupyter.display.Values;
import kindling.jupyter.editing.Completer;
import kindling.jupyter.editing.Inspector;
import kindling.jupyter.errors.Reports;
import kindling.jupyter.magics.Magics;
import kindling.jupyter.magics.Shell;
import kindling.jupyter.protocol.CellFailure;
import kindling.jupyter.protocol.Interpreter;
import kindling.jupyter.protocol.Output;
import kindling.jupyter.spark.SparkService;
import kindling.repl.CompileError;
import kindling.repl.Repl;
import kindling.repl.Result;
import kindling.repl.Runner.Work;
import kindling.repl.Source;
import org.apache.commons.io.IOUtils;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Java with Spark, for the protocol. JShell starts in the background, and cells wait for it. */
final class JavaInterpreter implements Interpreter, Shell {
  private final SparkService spark;
  private final Output output;
  private final SparkHost host;
  private final CompletableFuture<Repl> repl;
  private final Magics magics;
  private final LiveProgress progress;
  private final Reports reports = new Reports();
  private final Exercises exercises = new Exercises(thrown -> reports.of(thrown, repl()::explain));
  private final IdleWork idleWork;
  private final Inspector inspector = new Inspector();
  private final Queue<String> notesForNextCell = new ConcurrentLinkedQueue<>();
  private volatile boolean interruptedEarly;
  private long callNanos;

  JavaInterpreter(Repl.Loader loader, SparkService spark, Output output, Scratch scratch) {
    this.spark = spark;
    this.output = output;
    this.host = new SparkHost(spark, output);
    this.magics = new Magics(this, spark, scratch);
    this.idleWork = new IdleWork(spark);
    this.progress = new LiveProgress(spark, output);
    this.repl =
        CompletableFuture.supplyAsync(
            () -> start(loader), work -> new Thread(work, "jshell-start").start());
    Notebook.showOn(output::display);
  }

  private Repl start(Repl.Loader loader) {
    Repl started = new Repl(loader, host);
    try {
      started.preload(
          IOUtils.resourceToString("/kindling/jupyter/imports.txt", UTF_8).lines().toList());
    } catch (IOException | CompileError | ExecutionException e) {
      throw new CompletionException(e);
    }
    host.serve(started);
    return started;
  }

  /** For a front end where someone is watching. */
  void showProgress() {
    progress.start();
  }

  void noteInNextCell(String line) {
    notesForNextCell.add(line);
  }

  @Override
  public @Nullable DisplayData execute(String name, String code) throws CellFailure {
    exercises.beginCell(code);
    try {
      DisplayData result = evaluate(name, code);
      DisplayData score = exercises.score();
      return score != null ? score : result;
    } catch (CellFailure failure) {
      throw exercises.explain(code, failure);
    } catch (RuntimeException | Error inReport) {
      // An exception's own getMessage() can throw, and the cell must still get a reply.
      String kind = inReport.getClass().getSimpleName();
      String text = "The cell failed, and describing its failure threw a " + kind + ".";
      throw new CellFailure(kind, text, List.of(text));
    }
  }

  void watchChecks(Exercises.Watcher watcher) {
    exercises.watch(watcher);
  }

  private @Nullable DisplayData evaluate(String name, String code) throws CellFailure {
    try {
      idleWork.cellBegins();
      host.cellBegins(name);
      progress.cellBegins();
      interruptedEarly = false;
      repl().runner().reset();
      if (interruptedEarly) {
        repl().runner().interrupt();
      }
      for (String line; (line = notesForNextCell.poll()) != null; ) {
        host.note(line);
      }
      Result result = run(Source.of(name, code));
      return result == null ? null : call(() -> Values.render(result.value()));
    } catch (CompileError e) {
      throw reports.of(e);
    } catch (ExecutionException e) {
      throw reports.of(Objects.requireNonNull(e.getCause()), repl()::explain);
    } catch (RuntimeException | Error e) {
      throw e.getCause() instanceof CompileError atStart
          ? reports.of(atStart)
          : reports.of(e, thrown -> null);
    } finally {
      progress.cellEnds();
      host.afterCell();
      idleWork.cellEnds();
    }
  }

  @Override
  public Repl repl() {
    return repl.join();
  }

  @Override
  public @Nullable Result run(Source code) throws CompileError, ExecutionException {
    // A part of a cell is already clean, and keeps its offsets.
    Source clean =
        code.whole().contains("\r")
            ? Source.of(code.cell(), code.whole().replaceAll("\r\n?", "\n"))
            : code;
    reports.remember(clean);
    return magics.run(clean);
  }

  @Override
  public <T> T call(Work<T> work) throws ExecutionException {
    long start = System.nanoTime() - host.waitNanos();
    try {
      return repl()
          .runner()
          .call(
              () -> {
                host.prepareThread();
                return work.run();
              });
    } finally {
      callNanos += System.nanoTime() - host.waitNanos() - start;
    }
  }

  @Override
  public long callNanos() {
    return callNanos;
  }

  @Override
  public SparkSession spark() throws InterruptedException {
    return host.awaitSpark();
  }

  @Override
  public void display(DisplayData data) {
    output.display(data);
  }

  @Override
  public ReplacementOptions complete(String code, int cursor) {
    return new Completer(repl(), magics.names(), spark.running()).complete(code, cursor);
  }

  @Override
  public @Nullable DisplayData inspect(String code, int cursor) {
    String line = code.substring(code.lastIndexOf('\n', cursor - 1) + 1).stripLeading();
    String text = inspector.describe(repl(), code, cursor);
    text = text.isEmpty() ? magics.describe(line.split("\\s", 2)[0]) : text;
    return text == null ? null : new DisplayData(text);
  }

  @Override
  public Completeness completeness(String code) {
    if (code.stripLeading().startsWith("%%")) {
      return code.endsWith("\n\n") ? Completeness.COMPLETE : Completeness.INCOMPLETE;
    }
    if (code.stripLeading().startsWith("%")) {
      return Completeness.COMPLETE;
    }
    if (repl().assistant().isOpen(code)) {
      return Completeness.INCOMPLETE;
    }
    return repl().assistant().isBroken(code) ? Completeness.INVALID : Completeness.COMPLETE;
  }

  @Override
  public void interrupt() {
    interruptedEarly = true;
    if (repl.isDone() && !repl.isCompletedExceptionally()) {
      repl().runner().interrupt();
    }
  }
}
