package kindling.jupyter;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.management.JMException;
import javax.management.ObjectName;
import kindling.frames.embed.Embedding;
import kindling.jupyter.spark.SparkService;

/**
 * What the kernel does while no cell runs: it warms up frames, and later gives unused heap back.
 */
final class IdleWork {
  private static final long WARM_UP_MILLIS = 300;
  private static final long IDLE_SECONDS = Long.getLong("kindling.idle.seconds", 60);
  private static final String LEAST_FREE = "MinHeapFreeRatio";
  private static final String MOST_FREE = "MaxHeapFreeRatio";

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "idle-work"));
  private List<Future<?>> next = List.of();
  private final SparkService spark;
  private boolean inCell;
  private boolean warm;

  IdleWork(SparkService spark) {
    this.spark = spark;
    spark.whenStarted(this::plan);
  }

  synchronized void cellBegins() {
    inCell = true;
    next.forEach(work -> work.cancel(false));
  }

  synchronized void cellEnds() {
    inCell = false;
    plan();
  }

  private synchronized void plan() {
    next.forEach(work -> work.cancel(false));
    if (!inCell) {
      next =
          List.of(
              timer.schedule(this::warmUp, WARM_UP_MILLIS, TimeUnit.MILLISECONDS),
              timer.schedule(IdleWork::shrink, IDLE_SECONDS, TimeUnit.SECONDS),
              // Spark drops broadcasts and shuffles only after a collection has found them unused.
              timer.schedule(IdleWork::shrink, IDLE_SECONDS + 2, TimeUnit.SECONDS));
    }
  }

  private void warmUp() {
    if (!warm && spark.peek() != null) {
      warm = true;
      Embedding.warmUp();
    }
  }

  /** A tight heap slows jobs, so the ratios hold for this one collection only. */
  private static void shrink() {
    HotSpotDiagnosticMXBean jvm =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    String least = jvm.getVMOption(LEAST_FREE).getValue();
    String most = jvm.getVMOption(MOST_FREE).getValue();
    jvm.setVMOption(LEAST_FREE, "0");
    jvm.setVMOption(MOST_FREE, "5");
    System.gc();
    jvm.setVMOption(MOST_FREE, most);
    jvm.setVMOption(LEAST_FREE, least);
    try {
      ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
      ManagementFactory.getPlatformMBeanServer()
          .invoke(commands, "systemTrimNativeHeap", null, null);
    } catch (JMException notOnThisJdk) {
      // What the compilers have freed then stays with the process.
    }
  }
}
