package kindling.cli;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** A student's copy of a course. Files that the student has changed are never written over. */
final class WorkFolder {
  /** Lists each copied file's digest, which tells an outdated copy from the student's work. */
  private static final String MANIFEST = ".kindling-course";

  /**
   * What an update did, by paths inside the folder.
   *
   * @param kept changed files of which the course now has a newer version
   */
  record Update(List<Path> copied, List<Path> kept) {}

  private WorkFolder() {}

  /** Copies all of a course but its hidden files and its solutions folder. */
  static Update update(Path course, Path folder) throws IOException {
    Path manifest = Files.createDirectories(folder).resolve(MANIFEST);
    Properties copies = new Properties();
    if (Files.exists(manifest)) {
      try (Reader text = Files.newBufferedReader(manifest)) {
        copies.load(text);
      }
    }
    Update update = new Update(new ArrayList<>(), new ArrayList<>());
    for (Path name : studentFiles(course, folder)) {
      Path copy = folder.resolve(name);
      String latest = digest(course.resolve(name));
      String copied = copies.getProperty(name.toString());
      String present = Files.exists(copy, LinkOption.NOFOLLOW_LINKS) ? digest(copy) : null;
      if (present == null || (present.equals(copied) && !present.equals(latest))) {
        Files.createDirectories(copy.getParent());
        try (var bytes = Files.newInputStream(course.resolve(name))) {
          // By content, so that a read-only course gives files that can be edited.
          Files.copy(bytes, copy, REPLACE_EXISTING);
        }
        update.copied.add(name);
      } else if (!present.equals(latest) && !latest.equals(copied)) {
        update.kept.add(name);
        continue;
      }
      copies.setProperty(name.toString(), latest);
    }
    try (Writer text = Files.newBufferedWriter(manifest)) {
      copies.store(text, "What `kindling lab` copied here");
    }
    return update;
  }

  private static List<Path> studentFiles(Path course, Path folder) throws IOException {
    Path source = course.toRealPath();
    Path target = folder.toRealPath();
    try (Stream<Path> files = Files.walk(source)) {
      return files
          .filter(file -> Files.isRegularFile(file))
          .filter(file -> !(target.startsWith(source) && file.startsWith(target)))
          .map(source::relativize)
          .filter(name -> !name.startsWith("solutions") && !("/" + name).contains("/."))
          .sorted()
          .toList();
    }
  }

  private static String digest(Path file) throws IOException {
    return new DigestUtils("SHA-256").digestAsHex(file);
  }
}
