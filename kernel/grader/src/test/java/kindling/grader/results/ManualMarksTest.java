package kindling.grader.results;

import static kindling.grader.Notebooks.master;
import static kindling.grader.Notebooks.test;
import static kindling.grader.Notebooks.written;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kindling.grader.master.Master;
import kindling.grader.results.ManualMarks.Review;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManualMarksTest {
  private static final String HEADER = "student,question,mark,out_of,comment,answer\n";

  @TempDir Path folder;
  private Path file;
  private Master master;

  @BeforeEach
  void begin() throws IOException {
    file = folder.resolve("marks.csv");
    givePoints(2);
  }

  private void givePoints(double points) throws IOException {
    master = master(written("why", points, ""), test("t", points, ""));
  }

  private ManualMarks read(String... students) throws IOException {
    return new ManualMarks(file, master, List.of(students));
  }

  private ManualMarks.Entry why(ManualMarks marks, String student, String answer) {
    return marks.of(student, master.parts().get(0), answer);
  }

  @Test
  void marksCommentsAndColumnsAreKept() throws IOException {
    Files.writeString(
        file,
        "student;question;mark;comment;answer;marker\nAnn;why;1,5;Good;old;me\ngone;why;2;;;me\n");
    ManualMarks marks = read();
    ManualMarks.Entry ann = why(marks, "ann", "new");
    assertThat(List.of(ann.mark().orElseThrow(), ann.comment())).containsExactly(1.5, "Good");
    assertThat(ann.flags()).singleElement().asString().contains("has changed");
    assertThat(why(marks, "-bo", "=SUM(A1)").waits()).isTrue();
    assertThat(why(marks, "cy", " ").waits()).isFalse();
    assertThat(marks.save()).singleElement().asString().contains("Row 3", "not counted");
    assertThat(file)
        .content()
        .startsWith("\uFEFF")
        .endsWith("Ann;why;1,5;Good;old;me;2\ngone;why;2;;;me;\n'-bo;why;;;'=SUM(A1);;2\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"3", "-1", "good", "1/2", "NaN"})
  void aMarkThatIsNoneIsRefused(String mark) throws IOException {
    Files.writeString(file, "student,question,mark\nann,t," + mark);
    assertThatThrownBy(this::read).hasMessageContaining("Row 2", "from 0 to 2");
  }

  @ParameterizedTest
  @CsvSource({
    "00123, 123",
    "00123, 123.0",
    "2027001234567, 2.027E+12",
    "12345678901234567, 12345678901234600"
  })
  void aNumberThatASpreadsheetRewroteIsStillTheStudents(String student, String cell)
      throws IOException {
    Files.writeString(file, HEADER + cell + ",why,1,2,,0.5\n");
    ManualMarks.Entry entry = why(read(student, "124"), student, "0.50");
    assertThat(entry.mark()).hasValue(1);
    assertThat(entry.flags()).isEmpty();
  }

  @Test
  void numbersThatASpreadsheetWouldConfuseAreKeptApart() throws IOException {
    ManualMarks marks = read("00123", "123");
    why(marks, "00123", "1/2");
    why(marks, "123", "b");
    marks.save();
    assertThat(file).content().endsWith("'00123,why,,2,,'1/2\n'123,why,,2,,b\n");

    Files.writeString(file, HEADER + "00123,why,1,2,,a\n123,why,2,2,,b\n");
    assertThat(why(read("00123", "123"), "123", "b").mark()).hasValue(2);
    Files.writeString(file, HEADER + "123,why,1,2,,a\n");
    assertThatThrownBy(() -> read("00123", "123")).hasMessageContaining("could be 00123 or 123");
  }

  @Test
  void aChangeOfPointsSendsMarksBackAndKeepsThem() throws IOException {
    Files.writeString(file, HEADER + "ann,why,2,2,Good,a\nann,t,1.5,2,,\n");
    for (double points : new double[] {1, 1, 2}) {
      givePoints(points);
      ManualMarks marks = read();
      List<ManualMarks.Entry> entries =
          List.of(why(marks, "ann", "a"), marks.of("ann", master.parts().get(1), null));
      marks.save();
      assertThat(entries).allMatch(entry -> entry.waits() == (points == 1));
      assertThat(file)
          .content()
          .contains(points == 1 ? "ann,why,,1,Good,a,2 of 2\n" : "ann,t,1.5,2,,,\n");
    }
  }

  @Test
  void aCopyPastedOverTheFileLosesNothing() throws IOException {
    Files.writeString(file, HEADER + "ann,why,2,2,Well put,a\n");
    read().save();
    Files.writeString(file, HEADER + "ann,why,,2,,a\n");
    assertThat(read().save())
        .hasSize(2)
        .anyMatch(line -> line.contains("\"Well put\"") && line.contains("00001-"));
    assertThat(folder.resolve("marks-history").toFile().listFiles())
        .hasSize(2)
        .anySatisfy(version -> assertThat(version).content().contains("Well put"));
    assertThat(read().save()).isEmpty();
  }

  @Test
  void aReleaseHoldsOnlyForTheWorkThatWasReviewed() throws IOException {
    Files.writeString(file, HEADER + "ann,needs review,Release,,,line 1\nbo,needs review,0,,,\n");
    assertThat(read().review("ann", "line 1")).isEqualTo(Review.RELEASED);
    assertThat(read().review("ann", "line 2")).isEqualTo(Review.WAITING);
    assertThat(read().review("bo", "line 1")).isEqualTo(Review.REJECTED);
    Files.writeString(file, HEADER + "ann,needs review,5,,,\n");
    assertThatThrownBy(this::read).hasMessageContaining("Write release");
  }

  @Test
  void aLongAnswerThatVersionOneCutHasNotChanged() throws IOException {
    String answer = "word ".repeat(7000);
    Files.writeString(file, HEADER + "ann,why,1,2,," + answer.substring(0, 29_997) + "...\n");
    assertThat(why(read(), "ann", answer).flags()).isEmpty();
  }
}
