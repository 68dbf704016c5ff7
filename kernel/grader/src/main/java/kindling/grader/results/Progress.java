package kindling.grader.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import kindling.grader.files.Atomic;
import kindling.grader.marking.Marks;
import org.jspecify.annotations.Nullable;

/**
 * The marks so far, kept in the results folder so that a killed run resumes. They are filed under a
 * digest of all that they depend on, so nothing stale is ever reused.
 */
public final class Progress {
  private static final Gson GSON = new Gson();

  private final Path folder;
  private final String conditions;

  /**
   * Works out the digest.
   *
   * @param settings what affects marks, apart from files
   * @param inputs files and folders that affect marks
   */
  Progress(Path folder, Object settings, List<Path> inputs) throws IOException {
    Hasher digest = Hashing.sha256().newHasher().putString(GSON.toJson(settings), UTF_8);
    for (Path input : inputs) {
      try (Stream<Path> files = Files.walk(input, FileVisitOption.FOLLOW_LINKS)) {
        for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
          digest
              .putString(file.toString(), UTF_8)
              .putLong(Files.size(file))
              .putString(Files.getLastModifiedTime(file).toString(), UTF_8);
        }
      }
    }
    conditions = digest.hash().toString();
    this.folder = folder;
  }

  private Path file(Object work) {
    return folder.resolve(
        Hashing.sha256().hashString(conditions + GSON.toJson(work), UTF_8) + ".json");
  }

  /** The marks that this work got under the same conditions: {@code progress.find(work)}. */
  public @Nullable Marks find(Object work) throws IOException {
    try {
      return Files.exists(file(work))
          ? GSON.fromJson(Files.readString(file(work)), Marks.class)
          : null;
    } catch (JsonParseException damaged) {
      return null;
    }
  }

  /** Keeps them: {@code progress.keep(work, marks)}. */
  public void keep(Object work, Marks marks) throws IOException {
    Atomic.write(file(work), GSON.toJson(marks));
  }
}
