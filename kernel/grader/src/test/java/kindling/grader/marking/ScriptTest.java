package kindling.grader.marking;

import static kindling.grader.Notebooks.answer;
import static kindling.grader.Notebooks.code;
import static kindling.grader.Notebooks.markdown;
import static kindling.grader.Notebooks.master;
import static kindling.grader.Notebooks.notebook;
import static kindling.grader.Notebooks.test;
import static kindling.grader.Notebooks.written;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import kindling.grader.files.Cell;
import kindling.grader.marking.Script.Item;
import kindling.grader.master.StudentCopy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test changes a solved copy as a student might, and looks at what would run. */
class ScriptTest {
  private static final String TEST_A =
      "testA();\n// BEGIN HIDDEN TESTS\nhidden();\n// END HIDDEN TESTS";

  private StudentCopy copy;
  private List<Cell> cells;

  @BeforeEach
  void solve() throws IOException {
    copy =
        StudentCopy.of(
            master(
                code("given();"),
                answer("a", "x"),
                test("ta", 1, TEST_A),
                answer("b", "y"),
                test("tb", 1, "testB();"),
                written("why", 1, "z")),
            Map.of());
    cells = new ArrayList<>(notebook(copy.cells().toArray(Cell[]::new)).cells());
    cells.get(1).setSource("a();");
    cells.get(3).setSource("b();");
    cells.get(5).setSource("Because.");
  }

  private Script script() {
    return Script.of(copy, notebook(cells.toArray(Cell[]::new)));
  }

  private void assertRunsAsSolved() {
    assertThat(script().items())
        .extracting(Item::source)
        .containsExactly("given();", "a();", TEST_A, "b();", "testB();", "Because.");
  }

  @Test
  void aCleanCopyHasNoFlags() {
    cells.get(2).setSource(cells.get(2).source().replace("\n", "\r\n") + "\n");
    assertRunsAsSolved();
    assertThat(script().flags()).isEmpty();
  }

  @Test
  void deletedEditedAndCopiedTestsGiveWayToTheMasters() {
    cells.get(2).setSource("// nothing");
    cells.add(cells.get(2));
    cells.remove(4);
    cells.remove(0);
    assertRunsAsSolved();
    assertThat(script().flags())
        .containsExactly(
            "cell 1: the cell is not in the submission. The master's version was used.",
            "ta: the cell appears 2 times and was edited. The master's version was used.",
            "tb: the cell is not in the submission. The master's version was used.");
  }

  @Test
  void aStubLeftBesideItsCopyDoesNotRun() {
    cells.add(2, copy.cells().get(1));
    assertRunsAsSolved();
    assertThat(script().flags())
        .containsExactly("a: the cell appears 2 times. Every changed copy was used, in order.");
  }

  @Test
  void aHelperMovesWithTheAnswerBelowIt() {
    Collections.reverse(cells);
    cells.add(4, code("helper();"));
    assertThat(script().items())
        .extracting(Item::source)
        .startsWith("given();", "helper();", "a();", TEST_A);
    assertThat(script().flags())
        .containsExactly("Cells were reordered. They ran in the master's order.");
  }

  @Test
  void cellsWithoutMetadataAreKnownByTheirIds() {
    cells.forEach(cell -> cell.json().remove("metadata"));
    Collections.swap(cells, 1, 3);
    assertRunsAsSolved();
    assertThat(script().flags())
        .anyMatch(flag -> flag.startsWith("a: the cell has lost its metadata"));
  }

  @Test
  void cellsWithNothingButTextAreKnownByTheirPlace() {
    cells.replaceAll(cell -> cell.isCode() ? code(cell.source()) : markdown(cell.source()));
    assertRunsAsSolved();
    assertThat(script().flags()).anyMatch(flag -> flag.startsWith("why: the answer cell is gone"));
  }

  @Test
  void anUntouchedStubWithoutMetadataIsNotAnAttempt() {
    cells.set(1, code(copy.cells().get(1).source()));
    assertThat(script().items().get(1).attempted()).isFalse();
  }

  @Test
  void aWrittenAnswerInANewCellIsNotLost() {
    cells.set(5, copy.cells().get(5));
    cells.add(markdown("Because."));
    assertThat(script().items())
        .filteredOn(Item::attempted)
        .extracting(Item::source)
        .containsExactly("a();", "b();", "Because.");
    assertThat(script().flags())
        .containsExactly("why: a cell added below it was taken as part of the answer.");
  }

  @Test
  void aDeletedAnswerRunsNoStub() {
    cells.remove(1);
    assertThat(script().items().get(1).source()).isEmpty();
  }
}
