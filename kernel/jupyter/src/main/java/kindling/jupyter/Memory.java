package kindling.jupyter;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Notices when the machine has too little memory left for another kernel. */
final class Memory {
  /** About what a kernel needs for a lesson. */
  private static final long KERNEL_BYTES = 1L << 30;

  private Memory() {}

  /** A note for the user if memory is short and other kernels hold some of it. */
  static Optional<String> shortage(int otherKernels, long totalBytes, long availableBytes) {
    boolean isShort =
        availableBytes < KERNEL_BYTES || (otherKernels + 1) * KERNEL_BYTES > totalBytes;
    return otherKernels > 0 && isShort
        ? Optional.of(
            """
            Memory is short, and %d other Kindling %s running. Closing a tab does not stop its \
            kernel: open Running Terminals and Kernels in the left sidebar, and shut down those \
            that you no longer need."""
                .formatted(otherKernels, otherKernels == 1 ? "kernel is" : "kernels are"))
        : Optional.empty();
  }

  /** The machine's memory, or the container's. */
  static long total() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }

  /** What can be had without swapping. Only Linux says; Java's own figure leaves out caches. */
  static long available() {
    try {
      return Files.readAllLines(Path.of("/proc/meminfo")).stream()
          .filter(line -> line.startsWith("MemAvailable:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
          .findFirst()
          .orElse(Long.MAX_VALUE);
    } catch (IOException notLinux) {
      return Long.MAX_VALUE;
    }
  }
}
