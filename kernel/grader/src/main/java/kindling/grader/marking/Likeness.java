package kindling.grader.marking;

import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kindling.grader.files.Cell;
import kindling.grader.files.Notebook;
import kindling.grader.master.StudentCopy;

/**
 * How much a notebook has of an exercise. Two exercises may share ids, a heading or their set-up,
 * and a student may have deleted cells or lost their metadata, so no one sign decides.
 *
 * @param ownIds how many of the notebook's grade ids are the exercise's
 * @param otherIds how many are not
 * @param textShare the share of the exercise's fixed cells whose text the notebook has
 * @param contradicts whether it has fixed cells, and nothing but their grade ids is the exercise's
 */
public record Likeness(int ownIds, int otherIds, double textShare, boolean contradicts) {
  /** Compares them: {@code Likeness.of(exam.copy(), notebook).isSame()}. */
  public static Likeness of(StudentCopy copy, Notebook notebook) {
    Map<String, String> byCellId = new HashMap<>();
    for (Cell cell : copy.cells()) {
      // An id that Jupyter drew at random outlasts lost metadata. One like "cell-3" says nothing.
      if (cell.id().matches("\\p{XDigit}{8}.*")) {
        byCellId.put(cell.id(), cell.gradeId());
      }
    }
    List<Cell> cells = notebook.cells();
    Set<String> ids =
        cells.stream()
            .map(
                cell ->
                    cell.gradeId().isEmpty()
                        ? byCellId.getOrDefault(cell.id(), "")
                        : cell.gradeId())
            .filter(id -> !id.isEmpty())
            .collect(toSet());
    int own = (int) copy.cells().stream().map(Cell::gradeId).filter(ids::contains).count();
    Set<String> wanted = fixedTexts(copy.cells());
    long found = cells.stream().map(Cell::trimmed).distinct().filter(wanted::contains).count();
    boolean contradicts =
        found == 0
            && cells.stream().anyMatch(cell -> !cell.isAnswer() && cell.isAsReleased())
            && fixedTexts(cells).size() > 1
            && cells.stream()
                .noneMatch(cell -> !cell.isAnswer() && byCellId.containsKey(cell.id()));
    return new Likeness(
        own, ids.size() - own, (double) found / Math.max(1, wanted.size()), contradicts);
  }

  /** Stubs look alike in every exercise, so an answer's text says nothing. */
  private static Set<String> fixedTexts(List<Cell> cells) {
    return cells.stream()
        .filter(cell -> !cell.isAnswer() && !cell.source().isBlank())
        .filter(cell -> !cell.source().startsWith(StudentCopy.HINTS_HEADING))
        .map(Cell::trimmed)
        .collect(toSet());
  }

  /** Whether the notebook is work on the exercise: {@code likeness.isSame()}. */
  public boolean isSame() {
    if (ownIds + otherIds == 0) {
      return textShare > 0.25;
    }
    return (ownIds > otherIds && !contradicts)
        || (textShare > 0.5 && 2 * ownIds > otherIds)
        || textShare > 0.75;
  }
}
