package kindling.grader.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import kindling.grader.files.Atomic;
import kindling.grader.files.Text;
import kindling.grader.marking.Mark;
import kindling.grader.marking.Mark.Status;
import kindling.grader.master.Master;
import kindling.grader.report.Grade.Question;
import kindling.grader.report.Grade.Standing;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.io.IOUtils;

/** Gradescope's autograder bundle and its results.json. */
public final class Gradescope {
  private static final int EXECUTABLE = 0b111_101_101;

  private Gradescope() {}

  /**
   * Writes results.json: {@code Gradescope.results(grade, file)}. When the fault is the grader's,
   * it writes nothing, and Gradescope shows a failed autograder in place of a zero.
   */
  public static void results(Grade grade, Path file) throws IOException {
    if (grade.standing() == Standing.NEEDS_ATTENTION) {
      Files.deleteIfExists(file);
      return;
    }
    List<Map<String, Object>> tests = new ArrayList<>();
    for (Question question : grade.questions()) {
      Mark test = question.test();
      if (test != null) {
        String status = test.status() == Status.PASSED ? "passed" : "failed";
        tests.add(
            new TreeMap<>(
                Map.of(
                    "name",
                    test.name(),
                    "score",
                    rounded(test.score()),
                    "max_score",
                    test.points(),
                    "status",
                    status,
                    "output",
                    output(test))));
      }
    }
    double score =
        grade.questions().stream()
            .filter(question -> question.test() != null)
            .mapToDouble(question -> question.score().orElse(0))
            .sum();
    String output =
        grade.standing() == Standing.MISSING
            ? "Nothing was handed in."
            : grade.standing() == Standing.UNREADABLE ? String.join("\n", grade.flags()) : "";
    Map<String, Object> results =
        Map.of(
            "score",
            rounded(score),
            "tests",
            tests,
            "output",
            output,
            "output_format",
            "text",
            "test_output_format",
            "text",
            "test_name_format",
            "text",
            "stdout_visibility",
            "hidden");
    Atomic.write(
        file, new GsonBuilder().setPrettyPrinting().create().toJson(new TreeMap<>(results)) + "\n");
  }

  private static double rounded(double score) {
    return Double.parseDouble(Text.points(score));
  }

  private static String output(Mark test) {
    StringBuilder text = new StringBuilder(test.status().label() + "\n" + test.feedback());
    for (Mark check : test.checks()) {
      text.append(
          "\n%s: %s\n%s"
              .formatted(check.shownName(), check.status().label(), check.feedback())
              .stripTrailing());
    }
    return text.toString().strip();
  }

  /**
   * Zips the scripts, the master, its data and Kindling: {@code Gradescope.bundle(master,
   * installation, options, zip)}.
   */
  public static void bundle(Master master, Path installation, String gradeOptions, Path target)
      throws IOException {
    Atomic.write(
        target,
        out -> {
          try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(out)) {
            zip.setLevel(Deflater.BEST_SPEED);
            for (String script : List.of("setup.sh", "run_autograder")) {
              open(zip, script);
              String text = IOUtils.resourceToString("/kindling/grader/report/" + script, UTF_8);
              zip.write(text.replace("@OPTIONS@", gradeOptions).getBytes(UTF_8));
              zip.closeArchiveEntry();
            }
            add(zip, master.file(), "master/" + master.name() + ".ipynb");
            Path data = master.data();
            if (data != null) {
              add(zip, data, "master/data");
            }
            for (String part : List.of("bin", "conf", "jars")) {
              add(zip, installation.resolve(part), "kindling/" + part);
            }
          }
        });
  }

  private static void add(ZipArchiveOutputStream zip, Path source, String name) throws IOException {
    try (Stream<Path> files = Files.walk(source, FileVisitOption.FOLLOW_LINKS)) {
      // Gradescope's machine has a JDK of its own.
      for (Path file :
          files
              .filter(file -> Files.isRegularFile(file) && !file.endsWith("conf/java-home"))
              .sorted()
              .toList()) {
        open(zip, Path.of(name).resolve(source.relativize(file)).toString());
        Files.copy(file, zip);
        zip.closeArchiveEntry();
      }
    }
  }

  private static void open(ZipArchiveOutputStream zip, String name) throws IOException {
    ZipArchiveEntry entry = new ZipArchiveEntry(name);
    entry.setUnixMode(EXECUTABLE);
    zip.putArchiveEntry(entry);
  }
}
