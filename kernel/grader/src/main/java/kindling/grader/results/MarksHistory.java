package kindling.grader.results;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Every version of marks.csv that the grader has read or written, in a folder beside it. */
record MarksHistory(Path file) {
  private Path folder() {
    return file.resolveSibling("marks-history");
  }

  private List<Path> versions() throws IOException {
    try (Stream<Path> files = Files.isDirectory(folder()) ? Files.list(folder()) : Stream.empty()) {
      return files
          .filter(one -> one.getFileName().toString().matches("\\d{5}-.*\\.csv"))
          .sorted()
          .toList();
    }
  }

  Optional<Path> latest() throws IOException {
    return versions().stream().reduce((first, second) -> second);
  }

  /** Adds the file as it now stands, unless that is the latest version. */
  void keep() throws IOException {
    Optional<Path> latest = latest();
    if (Files.exists(file) && (latest.isEmpty() || Files.mismatch(file, latest.get()) >= 0)) {
      int number =
          latest.map(one -> Integer.parseInt(one.getFileName().toString(), 0, 5, 10)).orElse(0) + 1;
      String name =
          String.format(Locale.ROOT, "%05d-%s.csv", number, LocalDate.now(ZoneId.systemDefault()));
      // The copy has the file's mode.
      Files.copy(file, Files.createDirectories(folder()).resolve(name));
    }
  }
}
