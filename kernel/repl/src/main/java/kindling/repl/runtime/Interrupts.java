package kindling.repl.runtime;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;

/**
 * Stops busy notebook code. Every loop and method polls a call site that is empty until something
 * must stop, so compiled code pays nothing: arming the site makes the JVM discard that code.
 */
public final class Interrupts {
  private static final MethodHandle IDLE = MethodHandles.empty(MethodType.methodType(void.class));
  private static final MethodHandle CHECK = Links.find(Interrupts.class, "check", void.class);
  private static final MutableCallSite SITE = new MutableCallSite(IDLE);
  private static final MethodHandle POLL = SITE.dynamicInvoker();

  private static volatile boolean cell;
  private static boolean tasks;

  private Interrupts() {}

  /** Called by linked code. */
  public static void poll() throws Throwable {
    POLL.invokeExact();
  }

  /** While on, notebook code throws on every thread that is not a task's. */
  public static synchronized void stopCell(boolean on) {
    cell = on;
    update();
  }

  /** While on, notebook code throws in tasks that Spark has cancelled. */
  static synchronized void stopTasks(boolean on) {
    tasks = on;
    update();
  }

  private static void update() {
    MethodHandle target = cell || tasks ? CHECK : IDLE;
    if (SITE.getTarget() != target) {
      SITE.setTarget(target);
      MutableCallSite.syncAll(new MutableCallSite[] {SITE});
    }
  }

  static void check() {
    TaskContext task = TaskContext.get();
    if (task == null && cell) {
      throw new Interrupted();
    }
    if (task != null && task.isInterrupted()) {
      throw new TaskKilledException("interrupted");
    }
  }
}
