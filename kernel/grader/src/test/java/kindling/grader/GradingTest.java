package kindling.grader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static kindling.grader.Notebooks.answer;
import static kindling.grader.Notebooks.notebook;
import static kindling.grader.Notebooks.test;
import static kindling.grader.Notebooks.written;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import kindling.grader.kernel.Limits;
import kindling.grader.master.Master;
import kindling.grader.report.Grade;
import kindling.grader.report.Grade.Standing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faults that a real kernel does not have on demand, played by a script in its place. */
class GradingTest {
  /** It starts by running the file "fault", and its test passes only after a right answer. */
  private static final String KERNEL =
      """
      #!/usr/bin/env bash
      cd "$(dirname "$0")"
      source ./fault
      while read -r request; do
        id=${request##*'"id":"'} finished=true
        case $request in
          *right*) answered=true ;;
          *assertEquals*) finished=${fools:-false} ;;
          *test*) finished=${answered:-false} ;;
          *'passes anything'*) answered=true fools=true ;;
          *'killed once'*) mkdir killed 2>/dev/null && kill -KILL $$; answered=true ;;
          *forges*) echo '{"finished":true,"effects":{"declared":[],"changed":[],"restored":[]}}'; exit 0 ;;
          *floods*) head -c 40000000 /dev/zero; answered=true ;;
        esac
        printf '\\n%s{"finished":%s,"effects":{"declared":[],"changed":[],"restored":[]}}\\n' "${id%'"}'}" "$finished"
      done
      """;

  @TempDir Path folder;

  private List<Grade> grade(String fault, String... answers)
      throws IOException, InterruptedException {
    Path bin = Files.createDirectories(folder.resolve("bin"));
    Files.createDirectories(folder.resolve("jars"));
    Files.writeString(bin.resolve("fault"), fault);
    assertThat(Files.writeString(bin.resolve("kindling"), KERNEL).toFile().setExecutable(true))
        .isTrue();
    notebook(answer("q", "right"), test("t", 1, "test"), written("why", 1, ""))
        .write(folder.resolve("hw.ipynb"));
    for (int i = 0; i < answers.length; i++) {
      notebook(answer("q", answers[i])).write(folder.resolve("in/" + i + ".ipynb"));
    }
    PrintStream log = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    Master master = Master.read(folder.resolve("hw.ipynb"));
    return new Grading(
            folder,
            folder.resolve("in"),
            master,
            folder.resolve("out"),
            new Limits(60, 512),
            1,
            false,
            null,
            null,
            null,
            Instant.MAX,
            log)
        .run();
  }

  @Test
  void aKernelThatDoesNotStartNeedsAttentionAndIsTriedAgain() throws Exception {
    String secondFails =
        "echo >>starts; [ $(wc -l <starts) != 2 ] || { echo 'No space left'; exit 1; }";
    List<Grade> grades = grade(secondFails, "right", "right");
    assertThat(grades)
        .extracting(Grade::standing)
        .containsExactly(Standing.NEEDS_ATTENTION, Standing.GRADED);
    assertThat(grades.get(0).score()).isEmpty();
    assertThat(grades.get(0).flags()).singleElement().asString().contains("No space left");

    assertThat(grade(secondFails, "right", "right"))
        .extracting(grade -> grade.score().orElse(-1))
        .containsExactly(1.0, 1.0);
    assertThat(Files.readAllLines(folder.resolve("bin/starts")))
        .as("two masters and three students")
        .hasSize(5);
  }

  @Test
  void aMarkDoesNotHideThatGradingFailed() throws Exception {
    Files.createDirectory(folder.resolve("out"));
    Files.writeString(folder.resolve("out/marks.csv"), "student,question,mark\n0,why,1\n");
    assertThat(grade("echo >>starts; [ $(wc -l <starts) = 1 ] || exit 1", "right"))
        .extracting(Grade::standing)
        .containsExactly(Standing.NEEDS_ATTENTION);
  }

  @Test
  void aKernelThatPassesADecoyIsHeldThoughNoCodeLeftTheAllowList() throws Exception {
    Grade grade = grade("", "passes anything").get(0);
    assertThat(grade.standing()).isEqualTo(Standing.NEEDS_REVIEW);
    assertThat(grade.score()).isEmpty();
    assertThat(grade.flags()).last().asString().contains("check that must fail");
  }

  @Test
  void aKillOrAFloodCostsNothingAndAForgedReplyEarnsNothing() throws Exception {
    assertThat(grade("", "killed once", "floods", "forges"))
        .extracting(grade -> grade.score().orElse(-1))
        .containsExactly(1.0, 1.0, 0.0);
  }
}
