package kindling.grader.results;

import static kindling.grader.Notebooks.answer;
import static kindling.grader.Notebooks.markdown;
import static kindling.grader.Notebooks.notebook;
import static kindling.grader.Notebooks.test;
import static kindling.grader.Notebooks.written;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import kindling.grader.master.Master;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultsFolderTest {
  @TempDir Path folder;

  private Master master(String file, String title, String id, String method, int expected)
      throws IOException {
    notebook(
            markdown(title),
            answer(id, "long " + method + "(long n) { return n * n; }"),
            test(id + "_test", 1, "assertEquals(" + expected + ", " + method + "(2));"),
            written("why", 2, "Because."))
        .write(folder.resolve(file));
    return Master.read(folder.resolve(file));
  }

  @ParameterizedTest
  @CsvSource({
    "true,  hw.ipynb,       # Squares, q,    square, 5",
    "true,  hw.ipynb,       # Powers,  q,    square, 5",
    "true,  hw.ipynb,       # Squares, q1,   square, 4",
    "true,  hw-fixed.ipynb, # Squares, q,    square, 5",
    "false, hw2.ipynb,      # Cubes,   cube, cube,   8",
    "false, hw.ipynb,       # Squares, q,    cube,   8",
    "false, hw2.ipynb,      # Squares, q,    cube,   8",
    "false, next/hw.ipynb,  # Cubes,   q,    cube,   8",
    "false, hw.ipynb,       # Cubes,   cube, cube,   8"
  })
  void aFolderTakesACorrectedMasterAndNoOther(
      boolean taken, String file, String title, String id, String method, int expected)
      throws IOException {
    Path out = folder.resolve("term/results");
    try (ResultsFolder first =
        new ResultsFolder(out, master("hw.ipynb", "# Squares", "q", "square", 4))) {
      first.claim();
    }
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(out)))
        .isEqualTo("rwx------");
    Master second = master(file, title, id, method, expected);
    Throwable refusal = catchThrowable(() -> new ResultsFolder(out, second).close());
    assertThat(refusal == null ? "taken" : refusal.getMessage())
        .contains(taken ? "taken" : "another exercise");
  }
}
