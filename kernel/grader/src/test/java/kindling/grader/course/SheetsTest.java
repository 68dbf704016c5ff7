package kindling.grader.course;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static kindling.grader.Notebooks.master;
import static kindling.grader.Notebooks.written;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kindling.grader.course.Roster.Matches;
import kindling.grader.master.Master;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SheetsTest {
  private static final String CANVAS =
      """
      Student,ID,SIS User ID,Section,Quiz (1),hw (2),Final Score
      ,,,,,Manual Posting,
      "    Points Possible",,,,5.00,20.00,(read only)
      "Doe, Jane",4711,007,A,3.00,,60
      "Doe, Jane",4712,008,A,,,0
      "Li, Al",4713,009,B,,EX,0
      "Student, Test",9,,A,,,
      """;

  @TempDir Path folder;

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve("sheet.csv"), text);
  }

  private static Student student(String name, String lmsId) {
    return new Student(name, lmsId, false, List.of());
  }

  private String filled(String sheet, Student... students) throws IOException {
    LmsSheet lms = LmsSheet.read(file(sheet), null, "hw");
    Matches matches = lms.roster().match(List.of(students));
    Map<String, Double> scores = new HashMap<>();
    List.of(students).forEach(student -> scores.put(student.name(), 7.25));
    lms.fill(matches.rows(), scores, 10, folder.resolve("upload.csv"));
    return Files.readString(folder.resolve("upload.csv"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "student,email\nJosé,j@x\nBo,b@x\n",
        "\uFEFFSTUDENT;Email\r\nJOSÉ ;j@x\r\n;\r\nBo;b@x",
        "Class of 2026,\n\n Student \temail\nJose\u0301\tj@x\n\nBo\n",
        "sep=;\n\"student\";\"email\"\r\"josé\";\"j@x\"\r\"Bo\";\"b@x\"\r"
      })
  void aRosterReadsTheSameHoweverItWasSaved(String text) throws IOException {
    Matches matches =
        Roster.read(file(text)).match(List.of(student("josé", ""), student("cy", "")));
    assertThat(matches.rows()).containsOnlyKeys("josé");
    assertThat(matches.absent()).extracting(Student::name).containsExactly("Bo");
    assertThat(matches.flags()).isEqualTo(Map.of("cy", "Not in sheet.csv."));
  }

  @Test
  void anUnclearRosterIsRefused() throws IOException {
    assertThatThrownBy(() -> Roster.read(file("ann\nbo\n"))).hasMessageContaining("no header row");
    assertThatThrownBy(() -> Roster.read(file("name\nDoe, Jane\n")))
        .hasMessageContaining("Row 2", "more cells");
    assertThatThrownBy(() -> Roster.read(file("name\n\"Doe\nBo\n")))
        .hasMessageContaining("never closed");
    Path latin = Files.writeString(folder.resolve("latin.csv"), "name\nJosé\n", ISO_8859_1);
    assertThatThrownBy(() -> Roster.read(latin)).hasMessageContaining("not UTF-8");
  }

  @Test
  void canvasIsFilledByIdAndScaled() throws IOException {
    assertThat(filled(CANVAS, student("doejane_4712", "4712"), student("lial_4713", "4713")))
        .contains(
            "\"Doe, Jane\",4711,007,A,3.00,,60\n\"Doe, Jane\",4712,008,A,,14.5,0\n\"Li, Al\",4713,009,B,,EX,0\n");
    String resaved =
        CANVAS.replace("4712", "4712.0").replace("20.00", "2.0E+01") + "Total,,,,3,,\n";
    assertThat(filled(resaved, student("doejane_4712", "4712"))).contains("4712.0,008,A,,14.5,0");
    Matches byName = Roster.read(file(resaved)).match(List.of(student("doejane", "")));
    assertThat(byName.rows()).isEmpty();
    assertThat(byName.absent()).extracting(Student::name).containsExactly("Li, Al_4713");
    assertThatThrownBy(() -> LmsSheet.read(file(CANVAS), null, "other"))
        .hasMessageContaining("--column", "Quiz (1), hw (2)");
  }

  @Test
  void moodleKeepsItsDialect() throws IOException {
    String header = "\uFEFFIdentifier;Full name;Grade;Maximum Grade;Last modified (grade)\n";
    assertThat(filled(header + "Participant 12;Zoë Li;;10,00;-\n", student("Zoë Li_12", "12")))
        .isEqualTo(header + "Participant 12;Zoë Li;7,25;10,00;-\n");
  }

  @Test
  void aMoodleGroupsNumberIsNoParticipants() throws IOException {
    String sheet =
        """
        Identifier,Full name,Group,Grade
        Participant 1,Ann,Team_A,
        Participant 2,Bo,Team_A,
        Participant 3,Cy,Solo,
        """;
    assertThat(filled(sheet, student("Team A_3", "3"), student("Solo_1", "1")))
        .isEqualTo(sheet.replace("Solo,", "Solo,7.25"));
  }

  @Test
  void manualMarksAreNeverLost() throws IOException {
    Master master = master(written("why", 2, ""));
    Path file =
        file(
            "student;question;mark;comment;answer;marker\nAnn;why;1,5;Good;old;me\ngone;why;2;;;me\n");
    ManualMarks marks = new ManualMarks(file, master);
    ManualMarks.Entry ann = marks.of("ann", master.parts().get(0), "new");
    assertThat(List.of(ann.mark().orElseThrow(), ann.comment(), ann.stale()))
        .containsExactly(1.5, "Good", true);
    assertThat(marks.of("-bo", master.parts().get(0), "=SUM(A1)").mark()).isEmpty();
    assertThat(marks.of("cy", master.parts().get(0), " ").mark()).hasValue(0);
    assertThat(marks.save()).singleElement().asString().contains("Row 3", "not counted");
    assertThat(file)
        .content()
        .endsWith("Ann;why;1,5;Good;old;me\ngone;why;2;;;me\n'-bo;why;;;'=SUM(A1);\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"3", "-1", "good", "1/2", "NaN"})
  void aMarkThatIsNoneIsRefused(String mark) {
    assertThatThrownBy(
            () ->
                new ManualMarks(
                    file("student,question,mark\nann,why," + mark), master(written("why", 2, ""))))
        .hasMessageContaining("Row 2", "from 0 to 2");
  }
}
