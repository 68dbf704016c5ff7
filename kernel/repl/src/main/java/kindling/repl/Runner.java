package kindling.repl;

import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import kindling.repl.runtime.CellThread;
import kindling.repl.runtime.Force;
import kindling.repl.runtime.Interrupted;
import kindling.repl.runtime.Interrupts;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' code on a thread of its own, which can be interrupted without harm to the compiler.
 * One thread serves all cells, as Spark keeps job settings in thread-locals.
 */
public final class Runner {
  /** Code that may throw anything. */
  public interface Work<T> {
    /** Does the work. */
    T run() throws Throwable;
  }

  private static final int RESERVE_BYTES = 32 << 20;
  private static final long TICK_MILLIS = 50;
  private static final int TICKS_BEFORE_FORCE = 20;
  private static final int TICKS_BEFORE_GIVING_UP = 30;

  private final ClassLoader loader;
  private final Runnable onInterrupt;
  private Worker worker;
  private volatile boolean interrupted;

  /** Freed when the heap is full, so that the user can still run a cell that empties it. */
  private volatile byte @Nullable [] reserve;

  /** {@code onInterrupt} cancels what the code waits for; it is repeated until the code stops. */
  Runner(ClassLoader loader, Runnable onInterrupt) {
    this.loader = loader;
    this.onInterrupt = onInterrupt;
    this.worker = new Worker(loader);
  }

  /** Starts a cell: an earlier interrupt no longer counts. */
  public void reset() {
    interrupted = false;
    Runtime heap = Runtime.getRuntime();
    long room = heap.maxMemory() - heap.totalMemory() + heap.freeMemory();
    if (reserve == null && room > 4L * RESERVE_BYTES) {
      reserve = new byte[RESERVE_BYTES];
    }
  }

  /** Stops the cell. It may be called from any thread, and is harmless between cells. */
  public void interrupt() {
    interrupted = true;
  }

  /**
   * Runs the work and waits for it.
   *
   * @throws ExecutionException with what the work threw, or with {@link Interrupted}
   */
  public <T> T call(Work<T> work) throws ExecutionException {
    CompletableFuture<T> result = new CompletableFuture<>();
    if (!interrupted) {
      worker.queue.add(
          () -> {
            try {
              result.complete(work.run());
            } catch (Throwable thrown) {
              if (thrown instanceof OutOfMemoryError) {
                reserve = null;
              }
              // Wrapped here, as a future unwraps some exceptions and rethrows others.
              result.completeExceptionally(new ExecutionException("The cell threw.", thrown));
            }
          });
      while (!interrupted && !finishes(result)) {}
      if (interrupted && !result.isDone()) {
        throw new ExecutionException(stop(result));
      }
    }
    if (!result.isDone()) {
      throw new ExecutionException(new Interrupted());
    }
    try {
      return result.join();
    } catch (CompletionException e) {
      throw (ExecutionException) Objects.requireNonNull(e.getCause());
    }
  }

  private static boolean finishes(CompletableFuture<?> result) {
    try {
      result.get(TICK_MILLIS, TimeUnit.MILLISECONDS);
      return true;
    } catch (ExecutionException e) {
      return true;
    } catch (TimeoutException | InterruptedException | OutOfMemoryError e) {
      return false;
    }
  }

  private Interrupted stop(CompletableFuture<?> result) {
    Interrupts.stopCell(true);
    try {
      for (int tick = 0; tick < TICKS_BEFORE_GIVING_UP; tick++) {
        onInterrupt.run();
        worker.thread.interrupt();
        if (tick == TICKS_BEFORE_FORCE) {
          Force.toThrow(worker.thread, new Interrupted());
        }
        if (finishes(result)) {
          onInterrupt.run();
          // Gives threads that the cell started time to reach a poll.
          finishes(new CompletableFuture<>());
          return new Interrupted();
        }
      }
      worker.retired = true;
      worker = new Worker(loader);
      return new Interrupted(
          """
          The cell was interrupted, but it is inside a call that Java cannot stop.
          That call runs on in the background. Variables are kept; restart the kernel to end it.""");
    } finally {
      Interrupts.stopCell(false);
    }
  }

  private static final class Worker implements Runnable {
    private final BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
    private final Thread thread;
    private volatile boolean retired;

    Worker(ClassLoader loader) {
      thread = new CellThread(this, loader);
      thread.start();
    }

    @Override
    public void run() {
      while (!retired) {
        try {
          queue.take().run();
        } catch (Throwable late) {
          // An interrupt that arrived after the work it was meant for.
        }
      }
    }
  }
}
