package kindling.grader.master;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import kindling.grader.files.Atomic;

/**
 * The files that go with an exercise. Both lists are relative to the folder.
 *
 * @param files what students get
 * @param leftOut hidden files and folders and editors' backups, which can hold earlier versions
 */
public record DataFolder(Path path, List<Path> files, List<Path> leftOut) {
  private static final String NOT_DATA = "(?s)\\..*|.*~|#.*#|__pycache__";

  static DataFolder read(Path path) throws IOException {
    DataFolder data = new DataFolder(path, new ArrayList<>(), new ArrayList<>());
    data.list(path);
    return data;
  }

  private void list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.sorted().toList()) {
        if (entry.getFileName().toString().matches(NOT_DATA)) {
          leftOut.add(path.relativize(entry));
        } else if (Files.isDirectory(entry)) {
          if (folder.toRealPath().startsWith(entry.toRealPath())) {
            throw new IOException(entry + " is a link to a folder that holds it. Remove the link.");
          }
          list(entry);
        } else if (Files.isRegularFile(entry)) {
          files.add(path.relativize(entry));
        }
      }
    }
  }

  /** Copies what students get: {@code data.copyTo(out.resolve("data"))}. */
  public void copyTo(Path folder) throws IOException {
    Files.createDirectories(folder);
    for (Path file : files) {
      Atomic.write(folder.resolve(file), out -> Files.copy(path.resolve(file), out));
    }
  }
}
