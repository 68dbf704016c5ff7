package kindling.grader.results;

import com.google.common.collect.Sets;
import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.SourceVersion;
import kindling.grader.files.Atomic;
import kindling.grader.files.Cell.Role;
import kindling.grader.master.Master;
import kindling.grader.master.Master.Part;
import kindling.grader.report.Gradebook;
import kindling.repl.JavaText;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.text.StringEscapeUtils;

/**
 * Which exercise a results folder is for. A master that has been corrected is the same exercise;
 * one that only has questions of the same ids is not.
 *
 * @param file the master's real path
 * @param questions the ids of its graded cells
 * @param lines a digest of each of its lines that has words
 * @param asked the names that both its answers and its tests have
 */
record Identity(String file, Set<String> questions, Set<String> lines, Set<String> asked) {
  private static final String FILE = ".exercise.json";
  private static final Gson GSON = new Gson();
  private static final Pattern TITLE = Pattern.compile("<title>(.*): the class</title>");

  static Identity of(Master master) throws IOException {
    Set<String> lines = new TreeSet<>();
    master.parts().stream()
        .flatMap(part -> part.cell().source().lines())
        .map(String::strip)
        .filter(line -> line.matches(".*\\p{L}.*") && !line.matches(".*(BEGIN|END) [A-Z]{4}.*"))
        .forEach(line -> lines.add(DigestUtils.sha256Hex(line).substring(0, 8)));
    Set<String> questions = new TreeSet<>(master.graded().stream().map(Part::name).toList());
    Set<String> asked =
        new TreeSet<>(Sets.intersection(names(master, Role.ANSWER), names(master, Role.TEST)));
    return new Identity(master.file().toRealPath().toString(), questions, lines, asked);
  }

  private static Set<String> names(Master master, Role role) {
    return master.parts().stream()
        .filter(part -> part.role() == role)
        .flatMap(part -> JavaText.names(part.cell().source()).stream())
        .filter(SourceVersion::isName)
        .collect(Collectors.toSet());
  }

  void write(Path folder) throws IOException {
    Atomic.write(folder.resolve(FILE), GSON.toJson(this));
  }

  /** Fails if the folder has the results of another exercise. */
  static void require(Path folder, Master master) throws IOException {
    Identity now = of(master);
    String earlier;
    boolean same;
    if (Files.exists(folder.resolve(FILE))) {
      Identity kept = read(folder.resolve(FILE));
      earlier = kept.file;
      same = kept.isEarlierFormOf(now);
    } else {
      // Version 1 kept only the questions, and the exercise's name in the class page.
      Set<String> questions = Gradebook.questionsIn(folder);
      Path page = folder.resolve("class.html");
      Matcher title = TITLE.matcher(Files.exists(page) ? Files.readString(page) : "");
      earlier = title.find() ? StringEscapeUtils.unescapeHtml4(title.group(1)) : master.name();
      same =
          questions.isEmpty()
              || (earlier.equals(master.name()) && overlap(questions, now.questions) > 0.5);
    }
    if (!same) {
      throw new IOException(
          """
          %s has the results of another exercise, %s, and nothing in it was changed. Choose another \
          --out. If this is that exercise, renamed or rewritten, copy marks.csv to the new folder."""
              .formatted(folder, earlier));
    }
  }

  private static Identity read(Path file) throws IOException {
    try {
      return GSON.fromJson(Files.readString(file), Identity.class);
    } catch (JsonParseException e) {
      throw new IOException(file + " is damaged. Delete it.", e);
    }
  }

  /** A master is nearly always corrected where it is, so there less of it has to be the same. */
  private boolean isEarlierFormOf(Identity now) {
    double text = overlap(lines, now.lines);
    boolean asksTheSame =
        overlap(asked, now.asked) > 0.5 && overlap(questions, now.questions) >= 0.5;
    return text > 0.8 || (asksTheSame && text > (file.equals(now.file) ? 0.3 : 0.5));
  }

  /** From 0 for nothing in common to 1 for the same. */
  private static double overlap(Set<String> a, Set<String> b) {
    return a.equals(b) ? 1 : 2.0 * Sets.intersection(a, b).size() / (a.size() + b.size());
  }
}
