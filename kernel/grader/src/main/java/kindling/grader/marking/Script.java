package kindling.grader.marking;

import static kindling.grader.marking.Alignment.NONE;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import kindling.grader.files.Cell;
import kindling.grader.files.Cell.Role;
import kindling.grader.master.Master.Part;
import org.jspecify.annotations.Nullable;

/** The code that runs for a submission: the student's, with the master's tests among it. */
public record Script(List<Item> items) {
  /** Whose text a cell has. */
  public enum Author {
    STUDENT,
    /** The instructor's, in an answer that is untouched or gone. */
    STUB,
    INSTRUCTOR
  }

  /**
   * One cell.
   *
   * @param part the master's cell that it stands for; null if the student added it
   * @param number its place in the student's notebook, from 1; 0 if the text is not the student's
   * @param released the text as the student has it, which has no hidden line
   */
  public record Item(
      @Nullable Part part, int number, Author author, String source, String released) {
    boolean isTest() {
      return part != null && part.role() == Role.TEST;
    }

    /** What errors call it. The slash keeps a file that a student loads from passing for a test. */
    String name() {
      return part == null || author == Author.STUDENT ? "your cell " + number : Exam.name(part);
    }
  }

  /** In the notebook's order, as Run All would take it: {@code Script.asWritten(alignment)}. */
  public static Script asWritten(Alignment work) {
    return new Builder(work).build(work.positions().boxed().toList());
  }

  /** An added cell follows the cell above it, unless the cell below it now comes sooner. */
  static Script inMastersOrder(Alignment work) {
    int[] places =
        work.positions()
            .map(
                i ->
                    work.ownerOf(i) != NONE
                        ? 2 * work.ownerOf(i) + 1
                        : 2 * Math.min(work.above(i) + 1, work.below(i)))
            .toArray();
    return new Builder(work)
        .build(work.positions().boxed().sorted(Comparator.comparingInt(i -> places[i])).toList());
  }

  Script without(Predicate<Item> unwanted) {
    return new Script(items.stream().filter(unwanted.negate()).toList());
  }

  private static final class Builder {
    private final Alignment work;
    private final List<Item> items = new ArrayList<>();

    /** The cells whose order is the master's, whatever the student did: the locked and the gone. */
    private final Deque<Part> fixed = new ArrayDeque<>();

    Builder(Alignment work) {
      this.work = work;
      work.parts().stream().filter(part -> part.isLocked() || isGone(part)).forEach(fixed::add);
    }

    private boolean isGone(Part part) {
      return work.positionOf(part.index()) == NONE;
    }

    Script build(List<Integer> positions) {
      for (int position : positions) {
        int index = work.indexOf(position);
        if (index == NONE) {
          if (work.isAdded(position) && work.cell(position).isCode()) {
            addOwn(null, position);
          }
        } else if (work.parts().get(index).isLocked()) {
          addFixedWhile(next -> next.index() <= index);
        } else {
          addFixedWhile(next -> next.index() < index && isGone(next));
          addEditable(work.parts().get(index), position);
        }
      }
      addFixedWhile(next -> true);
      return new Script(List.copyOf(items));
    }

    private void addFixedWhile(Predicate<Part> isDue) {
      while (!fixed.isEmpty() && isDue.test(fixed.element())) {
        addMasters(fixed.remove());
      }
    }

    private void addEditable(Part part, int position) {
      Cell typed = part.role() == Role.ANSWER ? part.cell() : work.cell(position);
      if (work.isAsGiven(position)) {
        addMasters(part);
      } else if (typed.isCode()) {
        addOwn(part, position);
      }
    }

    private void addOwn(@Nullable Part part, int position) {
      String source = work.cell(position).source();
      items.add(new Item(part, position + 1, Author.STUDENT, source, source));
    }

    private void addMasters(Part part) {
      if (!part.cell().isCode()) {
        return;
      }
      int position = work.positionOf(part.index());
      String released =
          position == NONE ? work.released(part.index()).source() : asTheyHaveIt(part, position);
      if (part.isAnswer()) {
        // The stub of a deleted answer could replace what the student wrote somewhere else.
        String stub = position == NONE ? "" : work.released(part.index()).source();
        addBeforeAdded(new Item(part, 0, Author.STUB, stub, stub));
        return;
      }
      Item item = new Item(part, 0, Author.INSTRUCTOR, part.cell().source(), released);
      if (position == NONE && !item.isTest()) {
        addBeforeAdded(item);
      } else {
        items.add(item);
      }
    }

    /** A test that the student has cut down would say nothing of why the real one fails. */
    private String asTheyHaveIt(Part part, int position) {
      Cell theirs = work.cell(position);
      Cell released = work.released(part.index());
      boolean isWhole =
          part.role() != Role.TEST
              || work.isAsGiven(position)
              || released.trimmed().lines().allMatch(theirs.source()::contains);
      return (isWhole ? theirs : released).source();
    }

    /** The cells that the student added just above may hold the answer, or need the cell. */
    private void addBeforeAdded(Item item) {
      int place = items.size();
      while (place > 0 && items.get(place - 1).part == null) {
        place--;
      }
      items.add(place, item);
    }
  }
}
