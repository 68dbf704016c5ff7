package kindling.grader.kernel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What a process and its descendants hold now. Only Linux tells; elsewhere it is nothing. */
record Usage(long kilobytes, long threads) {
  private static final Usage NONE = new Usage(0, 0);

  static Usage of(long pid) {
    return ProcessHandle.of(pid).stream()
        .flatMap(root -> Stream.concat(Stream.of(root), root.descendants()))
        .map(Usage::own)
        .reduce(NONE, (a, b) -> new Usage(a.kilobytes + b.kilobytes, a.threads + b.threads));
  }

  private static Usage own(ProcessHandle process) {
    try {
      String status = Files.readString(Path.of("/proc/" + process.pid() + "/status"), ISO_8859_1);
      // Mapped jars are shared and can be paged out, so they do not count.
      return new Usage(
          field(status, "RssAnon:") + field(status, "RssShmem:") + field(status, "VmSwap:"),
          field(status, "Threads:"));
    } catch (IOException goneOrNotLinux) {
      return NONE;
    }
  }

  private static long field(String status, String name) {
    return status
        .lines()
        .filter(line -> line.startsWith(name))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  boolean exceeds(Limits limits) {
    return kilobytes >> 10 > limits.heapMb() + Limits.OTHER_MEMORY_MB || threads > Limits.THREADS;
  }
}
