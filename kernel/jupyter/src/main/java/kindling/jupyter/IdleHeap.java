package kindling.jupyter;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gives unused heap back to the system once no cell has run for a while. */
final class IdleHeap {
  private static final long IDLE_SECONDS = Long.getLong("kindling.idle.seconds", 60);
  private static final String LEAST_FREE = "MinHeapFreeRatio";
  private static final String MOST_FREE = "MaxHeapFreeRatio";

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "idle-heap"));
  private @Nullable Future<?> next;

  void cellBegins() {
    if (next != null) {
      next.cancel(false);
    }
  }

  void cellEnds() {
    next = timer.schedule(IdleHeap::shrink, IDLE_SECONDS, TimeUnit.SECONDS);
  }

  /** A tight heap slows jobs, so the ratios hold for this one collection only. */
  private static void shrink() {
    HotSpotDiagnosticMXBean jvm =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    String least = jvm.getVMOption(LEAST_FREE).getValue();
    String most = jvm.getVMOption(MOST_FREE).getValue();
    jvm.setVMOption(LEAST_FREE, "0");
    jvm.setVMOption(MOST_FREE, "20");
    System.gc();
    jvm.setVMOption(MOST_FREE, most);
    jvm.setVMOption(LEAST_FREE, least);
  }
}
