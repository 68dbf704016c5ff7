package kindling.grader.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import kindling.grader.files.Atomic;
import kindling.grader.files.Text;
import kindling.grader.marking.Mark;
import kindling.grader.marking.Mark.Status;
import kindling.grader.master.DataFolder;
import kindling.grader.master.Master;
import kindling.grader.report.Grade.Question;
import kindling.grader.report.Grade.Standing;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.io.IOUtils;

/** Gradescope's autograder bundle and its results.json. */
public final class Gradescope {
  /** By default Gradescope ends a run at 10 minutes and gives 0. This leaves time to report. */
  public static final int SECONDS = 520;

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
    List<Mark> marks =
        grade.counted().stream().map(Question::test).filter(Objects::nonNull).toList();
    List<Map<String, Object>> tests = marks.stream().flatMap(Gradescope::entries).toList();
    double score = marks.stream().mapToDouble(Mark::score).sum();
    String output =
        switch (grade.standing()) {
          case MISSING -> "Nothing was handed in.";
          case UNREADABLE -> String.join("\n", grade.flags());
          case NEEDS_REVIEW ->
              "This work needs review, and has no score yet. Its code may go beyond ordinary Java and Spark, or change a value that it was given. Mend that and submit again, or ask your instructor.";
          default -> "";
        };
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

  /** What depends on a hidden line has an entry of its own, which students do not see at first. */
  private static Stream<Map<String, Object>> entries(Mark test) {
    if (!test.hidden()) {
      return Stream.of(
          entry(
              test.name(),
              test.score(),
              test.points(),
              test.status() == Status.PASSED,
              output(test, test.checks()),
              "visible"));
    }
    List<Mark> shown = test.checks().stream().filter(check -> !check.hidden()).toList();
    double points = shown.stream().mapToDouble(Mark::points).sum();
    double score =
        shown.stream().filter(check -> !check.failsVisibly()).mapToDouble(Mark::points).sum();
    String visible =
        test.failsVisibly()
            ? output(test, shown.stream().filter(Mark::failsVisibly).toList())
            : "The checks that you can see passed.";
    return Stream.of(
        entry(test.name(), score, points, !test.failsVisibly(), visible, "visible"),
        entry(
            test.name() + ", with its hidden checks",
            test.score() - score,
            test.points() - points,
            test.status() == Status.PASSED,
            output(test, test.checks()),
            "after_published"));
  }

  private static Map<String, Object> entry(
      String name, double score, double points, boolean passed, String output, String visibility) {
    return new TreeMap<>(
        Map.of(
            "name",
            name,
            "score",
            rounded(score),
            "max_score",
            rounded(points),
            "status",
            passed ? "passed" : "failed",
            "output",
            output,
            "visibility",
            visibility));
  }

  private static String output(Mark test, List<Mark> checks) {
    StringBuilder text =
        new StringBuilder(test.checks().isEmpty() ? test.status().label() + "\n" : "");
    text.append(test.feedback());
    for (Mark check : checks) {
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
            DataFolder data = master.data();
            if (data != null) {
              for (Path file : data.files()) {
                add(zip, data.path().resolve(file), "master/data/" + file);
              }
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
