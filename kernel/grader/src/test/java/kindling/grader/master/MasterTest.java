package kindling.grader.master;

import static kindling.grader.Notebooks.answer;
import static kindling.grader.Notebooks.code;
import static kindling.grader.Notebooks.markdown;
import static kindling.grader.Notebooks.master;
import static kindling.grader.Notebooks.test;
import static kindling.grader.Notebooks.written;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import kindling.grader.files.Cell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MasterTest {
  static Stream<Arguments> mistakes() {
    return Stream.of(
        arguments(answer("q", "// BEGIN SOLUTION\n1"), "line 1: BEGIN SOLUTION has no END"),
        arguments(
            test("q", 1, "// BEGIN HIDEN TESTS\n// END HIDDEN TESTS"),
            "line 2: END HIDDEN TESTS has no BEGIN"),
        arguments(test("q", 1, "// begin hidden tests\n// end hidden tests"), "is not a marker"),
        arguments(test("q", 1, "// BEGIN HIDDEN TEST\n// END HIDDEN TEST"), "is not a marker"),
        arguments(
            answer("q", "// BEGIN SOLUTION\n// BEGIN SOLUTION"), "inside the region of line 1"),
        arguments(
            answer("q", "int n = 7; // BEGIN SOLUTION\n// END SOLUTION"), "a line of its own"),
        arguments(code("// BEGIN SOLUTION\n// END SOLUTION"), "only allowed in"),
        arguments(
            answer("q", "// BEGIN HIDDEN TESTS\n// END HIDDEN TESTS"),
            "only allowed in a test cell"),
        arguments(code("// HINT: x"), "needs a cell with a grade_id"),
        arguments(answer("T", ""), "has the grade_id \"T\" too"),
        arguments(answer("a b", ""), "must be letters"),
        arguments(test("q", -1, ""), "zero or more"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeIsNamedWithItsCell(Cell cell, String message) {
    assertThatThrownBy(() -> master(test("t", 1, ""), cell))
        .hasMessageStartingWith("hw.ipynb, cell 2")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "// BEGIN HIDDEN CHECKS",
        "// Begin hiden test cases",
        "/* HIDDEN TESTS START */",
        "// BEGINHIDDENCHECKS",
        "// BEGIN EXTRA",
        "// start of the secret part",
        "// --- hidden tests ---",
        "// BEGIN SOLUTOIN: part 2",
        "f(); // hidden",
        "// Hint: multiply",
        "//hint 2: multiply",
        "// HINTS: multiply",
        "// HINT multiply",
        "/* HINT: multiply */",
        "f(\"//\"); // HINT: multiply",
        "-- Hint: select it"
      })
  void aNearMissStopsAReleaseButNotGrading(String line) throws IOException {
    Master master = master(test("t", 1, "f();\n" + line));
    assertThatThrownBy(() -> Leaks.refuse(master))
        .hasMessageStartingWith("hw.ipynb, cell 1, line 2: \"" + line);
  }

  @ParameterizedTest
  @CsvSource({
    "true,  <!-- BEGIN MARKING RUBRIC -->",
    "true,  === Begin model answer ===",
    "true,  <!-- HINT: think -->",
    "false, ## Solution",
    "false, Hint: use filter.",
    "false, Grading adds hidden tests."
  })
  void proseIsRefusedOnlyWhereItTriesToHide(boolean refused, String line) throws IOException {
    Master master = master(markdown(line), test("t", 1, ""));
    assertThat(catchThrowable(() -> Leaks.refuse(master)) != null).isEqualTo(refused);
  }

  @Test
  void ordinaryCommentsAreReleased() throws IOException {
    String code =
        """
        // Start your solution below.
        // the answer
        // end of the loop
        // Begin with the hidden layer's size
        // Hints are in the lesson.
        String url = "http://hidden"; hint("q"); n--;
        """;
    Master master = master(code(code), test("t", 1, ""));
    assertThatCode(() -> Leaks.refuse(master)).doesNotThrowAnyException();
  }

  @Test
  void checksumsAreNbgraders() {
    assertThat(test("q1_test", 2, "assertEquals(4, square(2));").checksum())
        .isEqualTo("8ce4310bc57d0c161e2c8f30d9c7db26");
    assertThat(answer("q1", "// YOUR CODE HERE").checksum())
        .isEqualTo("f3905597bbb59014ae70411f34a9809f");
    assertThat(written("why", 0.5, "YOUR ANSWER HERE").checksum())
        .isEqualTo("08d297be4de50595d3337424d771d04d");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int f() {      | return 1; | }             | throw notAttempted();
          int f() {      | g();      | return 1; }   | todo();
          int n =        | 6 * 7     | ;             | todo()
          f(             | 1,        | 2);           | todo(),
          var x = df     | .limit(1); |              | ;
          f("{");        | g();      |               | todo();
          """)
  void aStubFitsItsPlace(String before, String solution, String after, String stub)
      throws IOException {
    String end = after == null ? "" : after;
    String source =
        String.join("\r\n", before, "  // BEGIN SOLUTION", solution, "  // END SOLUTION", end);
    StudentCopy copy = StudentCopy.of(master(answer("q", source), test("t", 1, "")), Map.of());
    assertThat(copy.cells().get(0).source())
        .isEqualTo(String.join("\n", before, "  // YOUR CODE HERE", "  " + stub, end));
  }

  @Test
  void cellsThatShareAnIdAreReleasedWithTheirOwn() throws IOException {
    Master master = master(code("1"), code("1"), test("t", 1, ""));
    master.parts().forEach(part -> part.cell().json().addProperty("id", "copied"));
    assertThat(StudentCopy.of(master, Map.of()).cells()).map(Cell::id).doesNotHaveDuplicates();
  }

  @Test
  void aPictureThatIsKeptUnderAnEncodedNameStays() throws IOException {
    Master master = master(test("t", 1, "// attachment:a%20b.png"));
    master
        .parts()
        .get(0)
        .cell()
        .json()
        .add("attachments", JsonParser.parseString("{'a%20b.png': {'image/png': 'KEPT'}}"));
    assertThat(StudentCopy.of(master, Map.of()).notebook().json().toString()).contains("KEPT");
  }

  @Test
  void aWrittenSolutionTakesItsImagesAndTheNotebooksStateWithIt() throws IOException {
    Cell why = written("why", 1, "![](attachment:plan.png)");
    why.json().add("attachments", JsonParser.parseString("{'plan.png': {'image/png': 'SECRET'}}"));
    Master master = master(why);
    master.notebook().json().add("metadata", JsonParser.parseString("{widgets: 'SECRET'}"));
    assertThat(StudentCopy.of(master, Map.of()).notebook().json().toString())
        .contains("YOUR ANSWER HERE")
        .doesNotContain("SECRET", "plan.png");
  }
}
