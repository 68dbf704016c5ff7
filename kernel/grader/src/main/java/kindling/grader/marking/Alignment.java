package kindling.grader.marking;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import kindling.grader.files.Cell;
import kindling.grader.files.Cell.Role;
import kindling.grader.files.Notebook;
import kindling.grader.master.Edition;
import kindling.grader.master.Master.Part;
import kindling.grader.master.StudentCopy;

/**
 * Which of a student's cells is which of the master's. A position counts the student's cells, and
 * an index the master's.
 */
public final class Alignment {
  static final int NONE = -1;

  private final StudentCopy copy;
  private final List<Cell> cells;
  private final Edition edition;

  /** For each position, the index of the cell that it is, or is a copy of. */
  private final int[] owner;

  /** For each index, the position of the cell itself. */
  private final int[] original;

  /**
   * Lines a submission up: {@code new Alignment(exam.copy(), notebook, Edition.UNKNOWN)}.
   *
   * @param usual the edition to assume if the notebook carries none
   */
  public Alignment(StudentCopy copy, Notebook work, Edition usual) {
    this.copy = copy;
    this.cells = work.cells();
    this.edition = Edition.in(work, usual);
    List<String> gradeIds = copy.cells().stream().map(Cell::gradeId).toList();
    this.owner =
        cells.stream()
            .mapToInt(cell -> cell.gradeId().isEmpty() ? NONE : gradeIds.indexOf(cell.gradeId()))
            .toArray();
    recognise(Cell::id);
    recognise(Cell::trimmed);
    recogniseCorrected();
    this.original = IntStream.range(0, gradeIds.size()).map(this::findOriginal).toArray();
  }

  /** Gives each of the master's cells that is still missing the first free cell with its key. */
  private void recognise(Function<Cell, String> key) {
    List<String> keys = cells.stream().map(key).toList();
    List<String> wanted = copy.cells().stream().map(key).toList();
    for (int index = 0; index < wanted.size(); index++) {
      String own = wanted.get(index);
      // One question's stub may look just like another's.
      boolean ambiguous = wanted.indexOf(own) != wanted.lastIndexOf(own);
      if (!own.isEmpty() && !ambiguous && copiesOf(index).isEmpty()) {
        int found =
            positions()
                .filter(i -> owner[i] == NONE && keys.get(i).equals(own))
                .findFirst()
                .orElse(NONE);
        if (found != NONE) {
          owner[found] = index;
        }
      }
    }
  }

  /** A cell that the instructor has since written anew is known by its place. */
  private void recogniseCorrected() {
    int next = 0;
    for (int i = 0; i < cells.size(); i++) {
      if (owner[i] == NONE
          && next < copy.cells().size()
          && isAsGiven(i)
          && parts().get(next).role() == Role.PLAIN
          && cells.get(i).role() == Role.PLAIN
          && cells.get(i).type().equals(released(next).type())
          && copiesOf(next).isEmpty()) {
        owner[i] = next;
      }
      next = owner[i] == NONE ? next : owner[i] + 1;
    }
  }

  /** JupyterLab gives a pasted cell the metadata of its original, but a new id. */
  private int findOriginal(int index) {
    List<Integer> copies = copiesOf(index);
    return copies.stream()
        .filter(i -> cells.get(i).id().equals(released(index).id()))
        .findFirst()
        .orElse(copies.isEmpty() ? NONE : copies.get(0));
  }

  private List<Integer> copiesOf(int index) {
    return positions().filter(i -> owner[i] == index).boxed().toList();
  }

  List<Part> parts() {
    return copy.master().parts();
  }

  IntStream positions() {
    return IntStream.range(0, cells.size());
  }

  Cell cell(int position) {
    return cells.get(position);
  }

  Cell released(int index) {
    return copy.cells().get(index);
  }

  /** The index of the master's cell that this one is, or is a copy of; else NONE. */
  int ownerOf(int position) {
    return owner[position];
  }

  /** The index of the master's cell that this one is; NONE if the student added or pasted it. */
  int indexOf(int position) {
    return owner[position] != NONE && original[owner[position]] == position
        ? owner[position]
        : NONE;
  }

  int positionOf(int index) {
    return original[index];
  }

  /** The index of the nearest of the master's cells above a position, or -1. */
  int above(int position) {
    int i = position - 1;
    while (i >= 0 && indexOf(i) == NONE) {
      i--;
    }
    return i < 0 ? -1 : indexOf(i);
  }

  /** The same below it, or the number of the master's cells. */
  int below(int position) {
    return positions()
        .skip(position + 1L)
        .map(this::indexOf)
        .filter(index -> index != NONE)
        .findFirst()
        .orElse(original.length);
  }

  /** Whether a cell has the text that it was released with, by this master or an earlier one. */
  boolean isAsGiven(int position) {
    Cell cell = cells.get(position);
    if (owner[position] != NONE && cell.trimmed().equals(released(owner[position]).trimmed())) {
      return true;
    }
    // An answer may be the text of another cell, such as a given one, and is an answer still.
    boolean isAnswer =
        owner[position] == NONE ? cell.isAnswer() : parts().get(owner[position]).isAnswer();
    return cell.isAsReleased() || (!isAnswer && edition.hasText(cell));
  }

  /** Whether the student added or pasted a cell, and wrote in it. */
  boolean isAdded(int position) {
    Cell cell = cells.get(position);
    boolean isHints =
        cell.source().startsWith(StudentCopy.HINTS_HEADING)
            && cell.source().lines().skip(1).allMatch(line -> line.startsWith("loadHints("));
    boolean isStub =
        parts().stream()
            .filter(Part::isAnswer)
            .anyMatch(part -> released(part.index()).trimmed().equals(cell.trimmed()));
    // Code that the master no longer has may still be needed by an answer.
    boolean isNeeded = owner[position] == NONE && cell.isCode() && cell.role() != Role.TEST;
    return indexOf(position) == NONE
        && !cell.source().isBlank()
        && !isHints
        && !isStub
        && (isNeeded || !isAsGiven(position));
  }

  /** What the student did to the cells that they were given: {@code alignment.flags()}. */
  public List<String> flags() {
    List<String> flags = new ArrayList<>();
    int[] order =
        positions()
            .map(this::indexOf)
            .filter(index -> index != NONE && parts().get(index).role() != Role.PLAIN)
            .toArray();
    if (IntStream.range(1, order.length).anyMatch(i -> order[i] < order[i - 1])) {
      flags.add("Cells were reordered.");
    }
    for (Part part : parts()) {
      List<String> changes = changes(part);
      if (!changes.isEmpty()) {
        flags.add(
            "%s: the cell %s. %s"
                .formatted(part.name(), String.join(" and ", changes), rule(part)));
      }
    }
    return flags;
  }

  private List<String> changes(Part part) {
    Cell released = released(part.index());
    int position = original[part.index()];
    if (position == NONE) {
      if (part.isAnswer()) {
        return List.of("is gone or has lost its metadata");
      }
      boolean matters = released.isCode() || part.isGraded();
      return matters && !edition.predates(released)
          ? List.of("is not in the submission")
          : List.of();
    }
    List<String> changes = new ArrayList<>();
    int copies = copiesOf(part.index()).size();
    if (copies > 1) {
      changes.add("appears " + copies + " times");
    }
    if (part.role() != Role.PLAIN && cell(position).gradeId().isEmpty() && !isAsGiven(position)) {
      changes.add("has lost its metadata");
    }
    if (part.role() != Role.PLAIN && !cell(position).type().equals(released.type())) {
      changes.add("was changed to another cell type");
    }
    if (!isAsGiven(position) && !part.isAnswer() && (released.isCode() || part.isLocked())) {
      changes.add("was edited");
    }
    return changes;
  }

  private String rule(Part part) {
    boolean isGone = original[part.index()] == NONE;
    if (part.isAnswer() && isGone) {
      return "Any cells in its place were taken as the answer.";
    }
    if (part.isLocked() || isGone) {
      return "The master's version was used.";
    }
    return copiesOf(part.index()).size() > 1
        ? "Each copy counted where it stands."
        : "The student's text was used.";
  }
}
