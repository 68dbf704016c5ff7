package kindling.grader.marking;

import static kindling.grader.Notebooks.answer;
import static kindling.grader.Notebooks.code;
import static kindling.grader.Notebooks.markdown;
import static kindling.grader.Notebooks.master;
import static kindling.grader.Notebooks.notebook;
import static kindling.grader.Notebooks.test;
import static kindling.grader.Notebooks.withId;
import static kindling.grader.Notebooks.written;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import kindling.grader.files.Cell;
import kindling.grader.files.Notebook;
import kindling.grader.marking.Script.Item;
import kindling.grader.master.Edition;
import kindling.grader.master.StudentCopy;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test changes a solved copy as a student might, and looks at what would run. */
class ScriptTest {
  private static final String TEST_A =
      "testA();\n// BEGIN HIDDEN TESTS\nhidden();\n// END HIDDEN TESTS";

  private static final String QUESTION = "Say why.";

  private StudentCopy copy;
  private Notebook work;
  private List<Cell> cells;

  private static StudentCopy release(Cell... first) throws IOException {
    Cell[] rest = {
      answer("a", "x"),
      test("ta", 1, TEST_A),
      answer("b", "y"),
      test("tb", 1, "testB();"),
      markdown(QUESTION),
      written("why", 1, "z"),
      markdown("And how?"),
      written("how", 1, "z")
    };
    return StudentCopy.of(master(ArrayUtils.addAll(first, rest)), Map.of());
  }

  @BeforeEach
  void solve() throws IOException {
    copy = release(code("given();"));
    work = new Notebook(copy.notebook().json().deepCopy());
    cells = new ArrayList<>(work.cells());
    cells.get(1).setSource("a();");
    cells.get(3).setSource("b();");
    cells.get(6).setSource("Because.");
  }

  private Alignment aligned() {
    work.json().add("cells", notebook(cells.toArray(Cell[]::new)).json().get("cells"));
    return new Alignment(copy, work, Edition.UNKNOWN);
  }

  private static List<String> sources(Script script) {
    return script.items().stream().map(Item::source).toList();
  }

  private List<String> asWritten() {
    return sources(Script.asWritten(aligned()));
  }

  private Cell pasted(int position, String source) {
    Cell pasted = withId("pasted", new Cell(cells.get(position).json().deepCopy()));
    pasted.setSource(source);
    return pasted;
  }

  private void assertRunsAsSolved() {
    assertThat(asWritten()).containsExactly("given();", "a();", TEST_A, "b();", "testB();");
  }

  private void assertWritten(String why, String how) {
    assertThat(WrittenAnswers.in(aligned()).texts()).isEqualTo(Map.of("why", why, "how", how));
  }

  @Test
  void aCleanCopyHasNoFlags() {
    cells.get(2).setSource(cells.get(2).source().replace("\n", "\r\n") + "\n");
    assertRunsAsSolved();
    assertWritten("Because.", "");
    assertThat(aligned().flags()).isEmpty();
    assertThat(WrittenAnswers.in(aligned()).flags()).isEmpty();
  }

  @Test
  void whatTheInstructorChangedAfterReleaseIsNotFlagged() throws IOException {
    copy = release(code("mended();"), test("added", 1, "more();"));
    assertThat(asWritten()).startsWith("mended();", "more();", "a();");
    assertThat(Script.asWritten(aligned()).items().get(0).released()).isEqualTo("given();");
    assertThat(aligned().flags()).isEmpty();
  }

  @Test
  void aClassShowsWhatAnOlderReleaseHad() throws IOException {
    aligned();
    work.json().remove("metadata");
    copy = release(withId(cells.get(0).id(), code("mended();")));
    assertThat(new Alignment(copy, work, Edition.commonTo(List.of(work))).flags()).hasSize(1);
    assertThat(new Alignment(copy, work, Edition.commonTo(List.of(work, work))).flags()).isEmpty();
  }

  @Test
  void anAnswerThatMostOfTheClassWroteIsStillAnAnswer() {
    cells.set(6, copy.cells().get(6));
    cells.add(7, withId("own", markdown("Because.")));
    cells.get(1).json().remove("metadata");
    aligned();
    work.json().remove("metadata");
    Notebook other = new Notebook(work.json().deepCopy());
    withId("another", other.cells().get(7));
    Alignment aligned = new Alignment(copy, work, Edition.commonTo(List.of(work, other)));
    assertThat(sources(Script.asWritten(aligned))).contains("a();");
    assertThat(WrittenAnswers.in(aligned).texts()).containsEntry("why", "Because.");
  }

  @Test
  void deletedEditedAndCopiedTestsGiveWayToTheMasters() {
    cells.add(pasted(2, cells.get(2).source()));
    cells.get(2).setSource("// nothing");
    cells.remove(4);
    cells.remove(0);
    assertRunsAsSolved();
    assertThat(aligned().flags())
        .containsExactly(
            "cell 1: the cell is not in the submission. The master's version was used.",
            "ta: the cell appears 2 times and was edited. The master's version was used.",
            "tb: the cell is not in the submission. The master's version was used.");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4})
  void anAnswerPastedUnderAnotherQuestionRunsThereAfterTheStub(int place) {
    cells.set(3, copy.cells().get(3));
    cells.add(place, pasted(1, "b();"));
    assertThat(asWritten())
        .containsExactly(
            "given();", "a();", TEST_A, copy.cells().get(3).source(), "b();", "testB();");
    assertThat(aligned().flags())
        .containsExactly("a: the cell appears 2 times. Each copy counted where it stands.");
  }

  @Test
  void aDraftAtTheEndRunsAtTheEnd() {
    cells.add(pasted(1, "draft();"));
    assertThat(asWritten())
        .containsExactly("given();", "a();", TEST_A, "b();", "testB();", "draft();");
  }

  @Test
  void testsKeepTheMastersOrderAndAHelperMovesWithTheAnswerBelowIt() {
    Collections.reverse(cells);
    cells.add(7, code("helper();"));
    assertThat(asWritten()).containsSubsequence(TEST_A, "testB();", "b();");
    assertThat(sources(Script.inMastersOrder(aligned())))
        .startsWith("given();", "helper();", "a();", TEST_A);
    assertThat(aligned().flags()).containsExactly("Cells were reordered.");
  }

  @Test
  void cellsWithoutMetadataAreKnownByTheirIds() {
    cells.forEach(cell -> cell.json().remove("metadata"));
    assertRunsAsSolved();
    assertThat(aligned().flags())
        .anyMatch(flag -> flag.startsWith("a: the cell has lost its metadata"));
  }

  @Test
  void cellsWithNothingButTextAreKnownByTheirPlace() {
    cells.replaceAll(cell -> cell.isCode() ? code(cell.source()) : markdown(cell.source()));
    assertThat(asWritten()).containsExactly("given();", "", "a();", TEST_A, "", "b();", "testB();");
    assertWritten("Because.", "");
    assertThat(aligned().flags()).anyMatch(flag -> flag.startsWith("why: the cell is gone"));
  }

  @ParameterizedTest
  @CsvSource({"5, false", "6, false", "7, false", "6, true", "7, true"})
  void aWrittenAnswerInANewCellIsFound(int place, boolean asCode) {
    cells.set(6, copy.cells().get(6));
    cells.add(place, asCode ? code("Because.") : markdown("Because."));
    assertWritten("Because.", "");
    assertThat(WrittenAnswers.in(aligned()).flags())
        .singleElement()
        .asString()
        .startsWith("why: text outside");
  }

  @Test
  void aWrittenAnswerInTheQuestionsCellIsFound() {
    cells.get(5).setSource(QUESTION + "\n\nFirst,");
    cells.get(7).setSource("And how? Quickly.");
    assertWritten("First,\n\nBecause.", "And how? Quickly.");
  }

  @Test
  void aWrittenAnswerPastedUnderAnotherQuestionAnswersThatOne() {
    cells.add(pasted(6, "Quickly."));
    assertWritten("Because.", "Quickly.");
  }
}
