package kindling.grader.results;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kindling.grader.course.Student;
import kindling.grader.files.Atomic;
import kindling.grader.files.Notebook;
import kindling.grader.files.Sheet;
import kindling.grader.files.Text;
import kindling.grader.report.Grade.Standing;
import kindling.grader.report.Gradebook;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Everyone who has a row in grades.csv, with their work, so that grading late work drops nobody and
 * a corrected master regrades everybody.
 */
public final class Register {
  /** A notebook must come back equal, to be known when it is handed in again. */
  private static final Gson GSON = new GsonBuilder().serializeNulls().create();

  /**
   * One student.
   *
   * @param student with no files
   * @param notebooks by the folder or zip that they came in, and then by path. With none, the rest
   *     of the record is the student's result
   * @param scores by question, for a row of version 1, which kept no work
   * @param points what those scores were out of
   */
  public record Entry(
      Student student,
      Map<String, Map<String, Notebook>> notebooks,
      Standing standing,
      List<String> flags,
      Map<String, Double> scores,
      double points) {
    /** The same with one more flag: {@code entry.withFlag("Late.")}. */
    public Entry withFlag(String flag) {
      List<String> all = Stream.concat(flags.stream(), Stream.of(flag)).distinct().toList();
      return new Entry(student, notebooks, standing, all, scores, points);
    }
  }

  private final Path folder;
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  Register(Path results) throws IOException {
    folder = results.resolve(".students");
    List<Entry> kept = new ArrayList<>();
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      for (Path file : files.filter(file -> file.toString().endsWith(".json")).sorted().toList()) {
        kept.add(read(file));
      }
    }
    for (Gradebook.Line line : Gradebook.linesIn(results)) {
      List<Entry> own =
          kept.stream()
              .filter(entry -> Sheet.couldBe(line.student(), entry.student.name()))
              .toList();
      for (Entry entry : own.isEmpty() ? List.of(migrated(line)) : own) {
        entries.put(Text.key(entry.student.name()), entry);
      }
    }
  }

  private static Entry read(Path file) throws IOException {
    try {
      return GSON.fromJson(Files.readString(file), Entry.class);
    } catch (JsonParseException e) {
      throw new IOException(file + " is damaged. Delete it.", e);
    }
  }

  private static Entry migrated(Gradebook.Line line) {
    Standing standing = line.score().isEmpty() ? line.standing() : Standing.GRADED;
    return new Entry(
        Student.named(line.student()),
        Map.of(),
        standing,
        line.flags(),
        line.scores(),
        line.points());
  }

  /** Everyone: {@code register.all().size()}. */
  public List<Entry> all() {
    return List.copyOf(entries.values());
  }

  /** Keeps a student for later runs: {@code register.keep(entry)}. */
  public void keep(Entry entry) throws IOException {
    if (!entry.equals(entries.get(Text.key(entry.student.name()))) || !Files.exists(file(entry))) {
      Atomic.write(file(entry), GSON.toJson(entry));
    }
  }

  private Path file(Entry entry) {
    return folder.resolve(
        DigestUtils.sha256Hex(Text.key(entry.student.name())).substring(0, 32) + ".json");
  }
}
