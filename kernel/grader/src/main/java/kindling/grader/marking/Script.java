package kindling.grader.marking;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import kindling.grader.files.Cell;
import kindling.grader.files.Cell.Role;
import kindling.grader.files.Notebook;
import kindling.grader.master.Master.Part;
import kindling.grader.master.StudentCopy;
import org.jspecify.annotations.Nullable;

/**
 * A submission in the master's order: the master's tests among the student's answers.
 *
 * @param flags what was out of the ordinary, and what was done about it
 */
public record Script(List<Item> items, List<String> flags) {
  /**
   * One cell.
   *
   * @param part the master's cell that it stands for; null if the student added it
   * @param number its position in the student's notebook, from 1; 0 if the text is the master's
   * @param attempted whether the text is the student's own
   */
  public record Item(
      @Nullable Part part, int number, boolean isCode, String source, boolean attempted) {}

  /** Lines a submission up with the copy that students got: {@code Script.of(copy, notebook)}. */
  public static Script of(StudentCopy copy, Notebook submission) {
    return new Alignment(copy, submission.cells()).script();
  }

  /** How many of the master's cells a notebook has: {@code Script.likeness(copy, notebook) > 0}. */
  public static int likeness(StudentCopy copy, Notebook notebook) {
    Set<String> marks = new HashSet<>();
    Map<String, String> gradeIds = new HashMap<>();
    for (Cell cell : copy.cells()) {
      marks.addAll(marks(cell, cell.gradeId()));
      // An id that Jupyter drew at random outlasts lost metadata. One like "cell-3" says nothing.
      if (cell.id().matches("\\p{XDigit}{8}.*")) {
        gradeIds.put(cell.id(), cell.gradeId());
      }
    }
    Set<String> found = new HashSet<>();
    for (Cell cell : notebook.cells()) {
      String own = cell.gradeId();
      found.addAll(marks(cell, own.isEmpty() ? gradeIds.getOrDefault(cell.id(), "") : own));
    }
    found.retainAll(marks);
    return found.size();
  }

  /** Stubs look alike in every exercise, so an answer's text says nothing. */
  private static List<String> marks(Cell cell, String gradeId) {
    boolean telling =
        !text(cell).isEmpty() && !text(cell).matches("(?s).*YOUR (CODE|ANSWER) HERE.*");
    List<String> marks = new ArrayList<>(telling ? List.of("text " + text(cell)) : List.of());
    if (!gradeId.isEmpty()) {
      marks.add("id " + gradeId);
    }
    return marks;
  }

  private static String text(Cell cell) {
    return cell.source().replaceAll("[ \\t]+\\n", "\n").strip();
  }

  private static final class Alignment {
    private static final int ADDED = -1;

    private final StudentCopy copy;
    private final List<Cell> cells;

    /** For each of the student's cells, the index of the master's that it is. */
    private final int[] owner;

    private final Script script = new Script(new ArrayList<>(), new ArrayList<>());

    Alignment(StudentCopy copy, List<Cell> cells) {
      this.copy = copy;
      this.cells = cells;
      this.owner = IntStream.generate(() -> ADDED).limit(cells.size()).toArray();
    }

    Script script() {
      List<String> gradeIds = copy.cells().stream().map(Cell::gradeId).toList();
      for (int i = 0; i < cells.size(); i++) {
        owner[i] =
            cells.get(i).gradeId().isEmpty() ? ADDED : gradeIds.indexOf(cells.get(i).gradeId());
      }
      recognise(Cell::id);
      recognise(Script::text);
      int[] order =
          IntStream.of(owner)
              .filter(index -> index != ADDED && isTracked(index))
              .distinct()
              .toArray();
      if (IntStream.range(1, order.length).anyMatch(i -> order[i] < order[i - 1])) {
        script.flags.add("Cells were reordered. They ran in the master's order.");
      }
      List<Part> parts = copy.master().parts();
      int[] slots = slots();
      for (int slot = 0; slot <= parts.size(); slot++) {
        int before = slot;
        List<Integer> added =
            IntStream.range(0, cells.size()).filter(i -> slots[i] == before).boxed().toList();
        if (slot < parts.size()) {
          place(parts.get(slot), added);
          continueWritten(parts.get(slot), slots);
        } else {
          added.stream().filter(i -> owner[i] == ADDED).forEach(this::addOwn);
        }
      }
      return script;
    }

    private boolean isTracked(int index) {
      return copy.cells().get(index).role() != Role.PLAIN;
    }

    /** Gives each of the master's cells that is still missing the first free cell with its key. */
    private void recognise(Function<Cell, String> key) {
      List<String> keys = cells.stream().map(key).toList();
      for (int index = 0; index < copy.cells().size(); index++) {
        String wanted = key.apply(copy.cells().get(index));
        // One question's stub may look just like another's.
        boolean ambiguous = copy.cells().stream().map(key).filter(wanted::equals).count() > 1;
        if (!wanted.isEmpty() && !ambiguous && copiesOf(index).isEmpty()) {
          int found =
              IntStream.range(0, cells.size())
                  .filter(i -> owner[i] == ADDED && keys.get(i).equals(wanted))
                  .findFirst()
                  .orElse(ADDED);
          if (found != ADDED) {
            owner[found] = index;
          }
        }
      }
    }

    private List<Integer> copiesOf(int index) {
      return IntStream.range(0, cells.size()).filter(i -> owner[i] == index).boxed().toList();
    }

    /**
     * For each added cell, the master's cell that it runs before: it follows the cell above it,
     * unless the cell below it now comes sooner.
     */
    private int[] slots() {
      int[] slots = new int[cells.size()];
      int above = -1;
      for (int i = 0; i < cells.size(); i++) {
        above = owner[i] == ADDED ? above : owner[i];
        int below =
            IntStream.of(owner)
                .skip(i)
                .filter(index -> index != ADDED)
                .findFirst()
                .orElse(Integer.MAX_VALUE);
        slots[i] = owner[i] != ADDED ? ADDED : Math.min(above + 1, below);
      }
      return slots;
    }

    private void place(Part part, List<Integer> added) {
      Cell released = copy.cells().get(part.index());
      List<Integer> copies = copiesOf(part.index());
      flagChanges(part, released, copies);
      if (part.isAnswer() && copies.isEmpty()) {
        // An answer that lost its metadata is most likely among the cells in its place.
        copies =
            added.stream()
                .filter(
                    i ->
                        owner[i] == ADDED
                            && cells.get(i).isCode() == released.isCode()
                            && !isHints(i))
                .toList();
        script.flags.add(
            part.name()
                + ": the answer cell is gone or has lost its metadata. "
                + (copies.isEmpty()
                    ? "No cell stands in its place."
                    : "The cells in its place were taken as the answer."));
        for (int i : copies) {
          owner[i] = part.index();
        }
      }
      added.stream().filter(i -> owner[i] == ADDED).forEach(this::addOwn);
      List<Integer> changed =
          copies.stream().filter(i -> !isUnchanged(cells.get(i), released)).toList();
      if (part.isLocked()) {
        script.items.add(new Item(part, 0, released.isCode(), part.cell().source(), false));
      } else if (changed.isEmpty()) {
        // The stub of a deleted answer could replace what the student wrote somewhere else.
        String source = part.isAnswer() && copies.isEmpty() ? "" : released.source();
        script.items.add(new Item(part, 0, released.isCode(), source, false));
      } else {
        for (int i : changed) {
          boolean runs = (part.isAnswer() ? released : cells.get(i)).isCode();
          script.items.add(new Item(part, i + 1, runs, cells.get(i).source(), true));
        }
      }
    }

    /** Students also write in a new cell below the one that is meant for their answer. */
    private void continueWritten(Part part, int[] slots) {
      for (int i = 0; i < cells.size() && part.role() == Role.WRITTEN; i++) {
        Cell cell = cells.get(i);
        if (slots[i] == part.index() + 1
            && cell.isCode() == part.cell().isCode()
            && !cell.source().isBlank()) {
          owner[i] = part.index();
          script.items.add(new Item(part, i + 1, cell.isCode(), cell.source(), true));
          script.flags.add(
              part.name() + ": a cell added below it was taken as part of the answer.");
        }
      }
    }

    private void flagChanges(Part part, Cell released, List<Integer> copies) {
      List<String> problems = new ArrayList<>();
      boolean edited = copies.stream().anyMatch(i -> !isUnchanged(cells.get(i), released));
      if (copies.isEmpty() && !part.isAnswer() && (released.isCode() || part.isGraded())) {
        problems.add("is not in the submission");
      }
      if (copies.size() > 1) {
        problems.add("appears " + copies.size() + " times");
      }
      if (part.role() != Role.PLAIN
          && copies.stream().anyMatch(i -> cells.get(i).gradeId().isEmpty())) {
        problems.add("has lost its metadata");
      }
      if (part.role() != Role.PLAIN
          && copies.stream().anyMatch(i -> !cells.get(i).type().equals(released.type()))) {
        problems.add("was changed to another cell type");
      }
      if (edited && !part.isAnswer() && (released.isCode() || part.isLocked())) {
        problems.add("was edited");
      }
      if (!problems.isEmpty()) {
        String rule =
            part.isLocked() || copies.isEmpty()
                ? "The master's version was used."
                : copies.size() > 1
                    ? "Every changed copy was used, in order."
                    : "The student's text was used.";
        script.flags.add(
            "%s: the cell %s. %s".formatted(part.name(), String.join(" and ", problems), rule));
      }
    }

    /** The checksum also knows a release that was made from an earlier master, or by nbgrader. */
    private static boolean isUnchanged(Cell cell, Cell released) {
      return text(cell).equals(text(released)) || cell.isAsReleased();
    }

    private boolean isHints(int i) {
      return cells.get(i).source().startsWith(StudentCopy.HINTS_HEADING)
          && cells.get(i).source().lines().skip(1).allMatch(line -> line.startsWith("loadHints("));
    }

    private void addOwn(int i) {
      Cell cell = cells.get(i);
      // A test that the master no longer has is not the student's work.
      boolean retired = cell.role() == Role.TEST && cell.isAsReleased();
      if (cell.isCode() && !cell.source().isBlank() && !isHints(i) && !retired) {
        script.items.add(new Item(null, i + 1, true, cell.source(), true));
      }
    }
  }
}
