package kindling.grader.course;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kindling.grader.course.Roster.Matches;
import kindling.grader.course.Student.Lms;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

  private static Student student(String name) {
    return new Student(name, Lms.NONE, "", false, List.of());
  }

  private static Student from(Lms lms, String name) {
    return new Student(name, lms, Student.named(name).lmsId(), false, List.of());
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
    Matches matches = Roster.read(file(text)).match(List.of(student("josé"), student("cy")));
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
  void aNumberThatASpreadsheetShortenedIsStillTheStudents() throws IOException {
    Matches matches = Roster.read(file("id\n123\n7\n")).match(List.of(student("00123")));
    assertThat(matches.rows()).containsOnlyKeys("00123");
    assertThat(matches.absent()).extracting(Student::name).containsExactly("7");
  }

  @Test
  void canvasGetsOnlyTheNewGradesOfThisAssignment() throws IOException {
    assertThat(filled(CANVAS, from(Lms.CANVAS, "doejane_4712"), from(Lms.CANVAS, "lial_4713")))
        .isEqualTo(
            """
            Student,ID,SIS User ID,Section,hw (2)
            "    Points Possible",,,,20.00
            "Doe, Jane",4712,008,A,14.5
            """);
    String resaved =
        CANVAS.replace("4712", "4712.0").replace("20.00", "2.0E+01") + "Total,,,,3,,\n";
    assertThat(filled(resaved, from(Lms.CANVAS, "doejane_4712"))).contains("4712.0,008,A,14.5");
    Matches byName = Roster.read(file(resaved)).match(List.of(student("doejane")));
    assertThat(byName.rows()).isEmpty();
    assertThat(byName.absent()).extracting(Student::name).containsExactly("Li, Al_4713");
    assertThatThrownBy(() -> LmsSheet.read(file(CANVAS), null, "other"))
        .hasMessageContaining("--column", "Quiz (1), hw (2)");
  }

  @Test
  void aCanvasIdCountsUnderAGroupsNameButNotUnderAnotherPersons() throws IOException {
    assertThat(filled(CANVAS, from(Lms.CANVAS, "team1_4711"), from(Lms.CANVAS, "team1_4712")))
        .contains("4711,007,A,14.5", "4712,008,A,14.5");
    for (Student other :
        List.of(
            from(Lms.CANVAS, "lial_4711"),
            from(Lms.MOODLE, "Team_4711"),
            Student.named("x_4711"))) {
      assertThat(filled(CANVAS, other)).doesNotContain("14.5");
    }
  }

  @Test
  void aSheetThatCannotTakePointsIsRefused() {
    String noPoints = CANVAS.replaceAll(".*Points Possible.*\n", "");
    assertThatThrownBy(() -> filled(noPoints)).hasMessageContaining("no \"Points Possible\" row");
    String scale = "Identifier,Full name,Grade,Scale\nParticipant 1,Ann,,\"Poor\nGood\"\n";
    assertThatThrownBy(() -> filled(scale)).hasMessageContaining("grades on a scale");
  }

  @Test
  void moodleKeepsItsDialect() throws IOException {
    String header = "\uFEFFIdentifier;Full name;Grade;Maximum Grade;Last modified (grade)\n";
    assertThat(filled(header + "Participant 12;Zoë Li;;10,00;-\n", from(Lms.MOODLE, "Zoë Li_12")))
        .isEqualTo(header + "Participant 12;Zoë Li;7,25;10,00;-\n");
  }

  /**
   * The folder's name is as Moodle's downloader makes it. Then come the participants who get it.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          Team 1 Sparks_7        | 1 2
          Ramp;D_1               | 3
          RD_1                   | 3
          Bos team x_2           | 4
          Default group          | 8
          Team 9_7               | ~~
          Team 1.1_1             | ~~
          Cy OBrien_7            | 7
          cobrien Cy OBrien_7    | 7
          Other-Cy OBrien_7      | 7
          Participant_7          | 7
          Cy OBrien_1            | ~~
          """)
  void moodlesWorkGoesByNameAndNeverByANumberAlone(String folderName, String participants)
      throws IOException {
    String sheet =
        """
        Identifier,Full name,Group,Grade
        Participant 1,Ann,Team 1: Sparks,
        Participant 2,Bo,Team 1: Sparks,
        Participant 3,Di,R&D,
        Participant 4,Ed,Bo's team_x,
        Participant 5,Flo,Team 11,
        Participant 7,Cy O'Brien,Other,
        Participant 8,Gus,Default group,
        """;
    assertThat(
            filled(sheet, from(Lms.MOODLE, folderName))
                .lines()
                .filter(line -> line.endsWith("7.25"))
                .map(line -> line.substring(12, 13)))
        .containsExactly(StringUtils.split(participants));
  }

  @Test
  void twoGroupsThatMoodleNamesAlikeGetNoGrade() throws IOException {
    String sheet =
        "Identifier,Full name,Group,Grade\nParticipant 1,Ann,A/B,\nParticipant 2,Bo,AB,\n";
    assertThat(filled(sheet, from(Lms.MOODLE, "AB_1"))).isEqualTo(sheet);
  }
}
