package kindling.grader.report;

import static kindling.grader.Notebooks.master;
import static kindling.grader.Notebooks.written;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import kindling.grader.report.Grade.Question;
import kindling.grader.report.Grade.Standing;
import kindling.grader.report.Gradebook.Change;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GradebookTest {
  private static final Grade STUCK =
      new Grade(
          "stuck", Standing.NEEDS_ATTENTION, List.of(), List.of("<b>disk full</b>"), "", false);

  @TempDir Path out;

  private static Grade grade(String student, double score) {
    return new Grade(
        student,
        Standing.GRADED,
        List.of(new Question("why", OptionalDouble.of(score), 2, null, "", "")),
        List.of(),
        "",
        false);
  }

  private List<Change> write(Grade... grades) throws IOException {
    return new Gradebook(master(written("why", 2, "")), List.of(grades)).write(out);
  }

  @Test
  void namesStayTextAndEachHasItsOwnPage() throws IOException {
    write(grade("=1+1", 0.1 + 0.2), grade("../<i>", 2), grade("Ann", 1), grade("ann", 0), STUCK);
    assertThat(out.resolve("grades.csv"))
        .content()
        .contains("'=1+1,graded,0.3,2,0.3\n", "stuck,needs attention,,2,\n");
    assertThat(out.resolve("feedback").toFile().list())
        .containsExactlyInAnyOrder(
            "=1+1.html", "_.__i_.html", "Ann.html", "ann (2).html", "stuck.html");
    assertThat(out.resolve("class.html"))
        .content()
        .contains("4 of 5 students", "&lt;b&gt;disk full")
        .doesNotContain("<i>");
  }

  @Test
  void aRegradeListsOnlyChangedScores() throws IOException {
    assertThat(write(grade("=same", 1), grade("up", 1), grade("stuck", 2))).isEmpty();
    assertThat(write(grade("=same", 1), grade("up", 1.5), STUCK))
        .containsExactly(new Change("up", "1", "1.5"), new Change("stuck", "2", ""));
  }

  @Test
  void aPageGoesWithItsRowAndOtherFilesStay() throws IOException {
    write(grade("ann", 1), grade("bo", 1));
    Files.writeString(out.resolve("feedback/notes.html"), "mine");
    write(grade("ann", 1));
    assertThat(out.resolve("feedback").toFile().list())
        .containsExactlyInAnyOrder("ann.html", "notes.html");
  }

  @Test
  void gradescopeGetsNoZeroForAFaultOfTheGrader() throws IOException {
    Path results = Files.writeString(out.resolve("results.json"), "{}");
    Gradescope.results(STUCK, results);
    assertThat(results).doesNotExist();
  }
}
