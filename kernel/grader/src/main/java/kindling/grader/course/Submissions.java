package kindling.grader.course;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * The files of a notebook, folder or zip. A zip is read in place, so no entry is ever written.
 *
 * @param entries files, and folders with a slash at their end
 */
public record Submissions(List<Upload> entries, Closeable source) implements Closeable {
  private static final int ZIP_LIMIT_GB = 2;
  private static final int ENTRY_LIMIT = 50_000;

  /**
   * Lists the files: {@code Submissions.open(path, List.of(master, out))}.
   *
   * @param notWork files and folders to pass over if they lie among the submissions
   */
  public static Submissions open(Path path, List<Path> notWork) throws IOException {
    if (!Files.exists(path)) {
      throw new NoSuchFileException(path.toString());
    }
    if (Files.isDirectory(path)) {
      Path nbgrader = path.resolve("submitted");
      return new Submissions(
          folder((Files.isDirectory(nbgrader) ? nbgrader : path).toRealPath(), notWork), () -> {});
    }
    String name = path.getFileName().toString();
    if (name.toLowerCase(Locale.ROOT).endsWith(".zip")) {
      return zip(path);
    }
    Upload only = new Upload(name, () -> Files.newInputStream(path));
    if (!only.isNotebook()) {
      throw new IOException(path + " is not a notebook, a folder or a zip.");
    }
    return new Submissions(List.of(only), () -> {});
  }

  private static List<Upload> folder(Path root, List<Path> notWork) throws IOException {
    List<Path> passedOver = new ArrayList<>();
    for (Path path : notWork) {
      if (Files.exists(path) && !root.startsWith(path.toRealPath())) {
        passedOver.add(path.toRealPath());
      }
    }
    List<Path> paths;
    try (Stream<Path> walk = Files.walk(root)) {
      paths =
          walk.skip(1)
              .filter(path -> passedOver.stream().noneMatch(path::startsWith))
              .limit(ENTRY_LIMIT + 1)
              .toList();
    }
    requireFew(paths.size(), root);
    return visible(
        paths.stream()
            .map(
                path ->
                    new Upload(
                        root.relativize(path) + (Files.isDirectory(path) ? "/" : ""),
                        () -> regularFile(path)))
            .toList());
  }

  /** A link could lead to the master, and a pipe might never end. */
  private static InputStream regularFile(Path path) throws IOException {
    if (!Files.isRegularFile(path, NOFOLLOW_LINKS)) {
      throw new IOException(
          path.getFileName() + " is a link or a special file, and those are not read.");
    }
    return Files.newInputStream(path, NOFOLLOW_LINKS);
  }

  private static Submissions zip(Path path) throws IOException {
    if (Files.size(path) > (long) ZIP_LIMIT_GB << 30) {
      throw new IOException(
          "%s is over the limit of %d GB. Unzip it and grade the folder."
              .formatted(path, ZIP_LIMIT_GB));
    }
    ZipFile zip;
    try {
      zip = ZipFile.builder().setPath(path).get();
    } catch (IOException e) {
      throw new IOException(path + " is not a zip, or was cut short. Download it again.", e);
    }
    try {
      List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
      requireFew(entries.size(), path);
      List<Upload> uploads = new ArrayList<>();
      for (ZipArchiveEntry entry : entries) {
        String name = entry.getName().replace('\\', '/').replaceFirst("^(\\./)+", "");
        if (name.startsWith("/") || List.of(name.split("/")).contains("..")) {
          throw new IOException(
              "%s has the entry \"%s\", which leads out of its folder.".formatted(path, name));
        }
        uploads.add(new Upload(name, () -> zip.getInputStream(entry)));
      }
      return new Submissions(unwrapped(visible(uploads)), zip);
    } catch (IOException e) {
      zip.close();
      throw e;
    }
  }

  private static void requireFew(int count, Path path) throws IOException {
    if (count > ENTRY_LIMIT) {
      throw new IOException(
          String.format(
              Locale.ROOT, "%s has more than the limit of %,d files.", path, ENTRY_LIMIT));
    }
  }

  /** Leaves out checkpoints and what file managers add. */
  private static List<Upload> visible(List<Upload> uploads) {
    return uploads.stream()
        .filter(
            upload ->
                !upload.path().isEmpty()
                    && !("/" + upload.path()).matches("(?s).*/(\\.|__MACOSX/).*"))
        .sorted(Comparator.comparing(Upload::path))
        .toList();
  }

  /** Zipping a folder puts that folder at the top, where it is not a student. */
  private static List<Upload> unwrapped(List<Upload> uploads) {
    String top = uploads.isEmpty() ? "" : uploads.get(0).path().replaceFirst("(?s)(?<=/).*", "");
    boolean wraps =
        top.endsWith("/")
            && !Layout.MOODLE.matcher(top).lookingAt()
            && uploads.stream().allMatch(upload -> upload.path().startsWith(top))
            && uploads.stream().filter(Upload::isNotebook).count() > 1;
    return wraps
        ? visible(
            uploads.stream()
                .map(upload -> new Upload(upload.path().substring(top.length()), upload.content()))
                .toList())
        : uploads;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
