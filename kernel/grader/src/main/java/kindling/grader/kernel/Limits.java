package kindling.grader.kernel;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * What one notebook may use.
 *
 * @param seconds for each cell
 * @param heapMb the kernel's heap
 */
public record Limits(int seconds, int heapMb) {
  /** What the kernel and its child processes may take beyond the heap. */
  static final int OTHER_MEMORY_MB = 1024;

  /** Threads and processes together. */
  static final int THREADS = 2000;

  /** The files that a confined kernel may write, which are kept in memory. */
  static final int DISK_MB = 1024;

  /** How many of a notebook's cells may have to be stopped before the grader gives up on it. */
  static final int STOPPED_CELLS = 20;

  /** One for each core, if the machine's memory holds them all: {@code limits.kernelsThatFit()}. */
  public int kernelsThatFit() {
    long totalMb =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() >> 20;
    return (int)
        Math.min(
            Runtime.getRuntime().availableProcessors(),
            totalMb / (heapMb + OTHER_MEMORY_MB + DISK_MB));
  }
}
