package kindling.grader.course;

import static java.nio.charset.StandardCharsets.UTF_8;
import static kindling.grader.Notebooks.answer;
import static kindling.grader.Notebooks.code;
import static kindling.grader.Notebooks.master;
import static kindling.grader.Notebooks.notebook;
import static kindling.grader.Notebooks.test;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import kindling.grader.files.Cell;
import kindling.grader.files.Notebook;
import kindling.grader.master.Master;
import kindling.grader.master.StudentCopy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubmissionsTest {
  @TempDir Path folder;

  private Path zip(String content, String... names) throws IOException {
    Path file = folder.resolve("download.ZIP");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (String name : names) {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(content.getBytes(UTF_8));
      }
    }
    return file;
  }

  private static StudentCopy copy() throws IOException {
    return StudentCopy.of(master(code("1"), answer("q", "x"), test("t", 1, "f();")), Map.of());
  }

  /** Each student is written as name=files, with ! if late. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ann.ipynb, Bo.IPYNB, .DS_Store, __MACOSX/._ann.ipynb, notes.txt            | ann=1, Bo=1
          all/ann.ipynb, all/bo/a.ipynb, all/bo/.ipynb_checkpoints/a.ipynb, all/cy/  | ann=1, bo=1, cy=0
          ann.ipynb, ANN/hw.ipynb, bo.docx, cy.tar.gz                                | ANN=2, bo=1, cy=1
          ann/hw.ipynb                                                               | ann=1
          ann\\hw.ipynb, bo.pdf                                                      | ann=1, bo=1
          doejane_LATE_4711_90210_hw1-2.ipynb, doejane_4711_90211_1_data.csv         | doejane_4711=2!
          müller_7_8_1_hw.ipynb, li_9_text.html                                      | li_9=1, müller_7=1
          team_11_900_hw.ipynb, team_12_900_hw.ipynb, li_9_901_hw.ipynb              | li_9=1, team_11=1, team_12=1
          doe_LATE_47_1_a.ipynb, doe_LATE_47_2_b.ipynb                               | doe_47=2!
          Default group_assignsubmission_file/a.ipynb                                | Default group=1
          LATE_anon_Ab3_5_hw.ipynb, anon_Xy9_6_hw.ipynb                              | anon_Ab3=1!, anon_Xy9=1
          hw_2026_01_ann.ipynb, hw_2026_01_bo.ipynb                                  | hw_2026_01_ann=1, hw_2026_01_bo=1
          hw_1_101_ann.ipynb, hw_1_102_bo.ipynb                                      | hw_1_101_ann=1, hw_1_102_bo=1
          Jane Doe_12_assignsubmission_file/a.ipynb, Jane Doe_12_assignsubmission_file/b.ipynb | Jane Doe_12=2
          Al Li_3_assignsubmission_file_/a.ipynb, Al Li_4_assignsubmission_file_a.ipynb | Al Li_3=1, Al Li_4=1
          ann/hw/a.ipynb, ann/hw/timestamp.txt, ann/old/a.ipynb, bo/old/a.ipynb      | ann=2, bo=0
          """)
  void filesFindTheirStudents(String names, String expected) throws IOException {
    try (Submissions files = Submissions.open(zip("", names.split(", ", -1)), List.of())) {
      assertThat(Layout.students(files.entries(), "hw"))
          .extracting(
              student ->
                  student.name() + "=" + student.files().size() + (student.late() ? "!" : ""))
          .containsExactly(expected.split(", ", -1));
    }
  }

  @Test
  void aBadZipIsRefusedWithItsCause() throws IOException {
    assertThatThrownBy(() -> Submissions.open(zip("", "a/../../x.ipynb"), List.of()))
        .hasMessageContaining("leads out of its folder");
    Path file = Files.writeString(folder.resolve("cut.zip"), "PK");
    assertThatThrownBy(() -> Submissions.open(file, List.of())).hasMessageContaining("not a zip");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength((2L << 30) + 1);
    }
    assertThatThrownBy(() -> Submissions.open(file, List.of()))
        .hasMessageContaining("limit of 2 GB");
  }

  @Test
  void anOversizedNotebookOrALinkIsNotRead() throws IOException {
    Path work = Files.createDirectory(folder.resolve("work"));
    Files.createSymbolicLink(
        work.resolve("ann.ipynb"), Files.writeString(folder.resolve("master"), "{}"));
    Map<Path, String> refusals =
        Map.of(zip(" ".repeat(21 << 20), "ann.ipynb"), "limit of 20 MB", work, "is a link");
    for (Map.Entry<Path, String> refusal : refusals.entrySet()) {
      try (Submissions files = Submissions.open(refusal.getKey(), List.of())) {
        Student ann = Layout.students(files.entries(), "hw").get(0);
        assertThat(Work.read(ann, copy()).flags())
            .singleElement()
            .asString()
            .contains(refusal.getValue());
      }
    }
  }

  private static Work read(StudentCopy copy, Object json) {
    Upload file =
        new Upload("hw.ipynb.txt", () -> new ByteArrayInputStream(json.toString().getBytes(UTF_8)));
    return Work.read(Student.named("ann").with(List.of(file)), copy);
  }

  @Test
  void workWithoutMetadataIsStillKnownOnceItsTestsHaveChanged() throws IOException {
    Notebook work = copy().notebook();
    for (Cell cell : work.cells()) {
      cell.json().remove("metadata");
      cell.setSource("other text");
    }
    assertThat(read(copy(), "\uFEFF" + work.json() + "\r\n").notebooks()).hasSize(1);
  }

  @Test
  void anAnswerAloneIsTheExercise() throws IOException {
    assertThat(read(copy(), notebook(answer("q", "mine")).json()).notebooks()).hasSize(1);
  }

  @Test
  void anotherExerciseIsNotTakenForThisOneWhateverIdsItShares() throws IOException {
    List<Master> others =
        List.of(
            master(code("1"), answer("cube", "x"), test("cube_test", 1, "g();")),
            master(code("1"), answer("cube", "x"), test("t", 1, "g();"), test("u", 1, "h();")),
            master(answer("cube", "x"), test("t", 1, "g();")),
            master(code("2"), answer("q", "x"), test("t", 1, "g();")));
    for (Master other : others) {
      Work work = read(copy(), StudentCopy.of(other, Map.of()).notebook().json());
      assertThat(work.notebooks()).isEmpty();
      assertThat(work.flags()).containsExactly("hw.ipynb.txt is not this exercise.");
    }
  }
}
