package kindling.grader.marking;

import static java.util.stream.Collectors.joining;
import static kindling.grader.marking.Alignment.NONE;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kindling.grader.files.Cell;
import kindling.grader.files.Cell.Role;
import kindling.grader.master.Master.Part;

/**
 * What a student wrote for a person to mark, wherever they wrote it. In doubt a marker gets too
 * much to read, as an answer that is not found here earns 0 unseen.
 *
 * @param texts by the question's id; "" where there is none
 */
public record WrittenAnswers(Map<String, String> texts, List<String> flags) {
  /**
   * Text outside any answer cell.
   *
   * @param above the index of the master's cell above it
   * @param below the index of the cell below it, or of the cell that it was typed into
   * @param question the index of the question that it most likely answers; else NONE
   */
  private record Stray(
      int position, String text, boolean isCode, int above, int below, int question) {
    boolean touches(int index) {
      return above <= index && index <= below;
    }
  }

  /** Finds them: {@code WrittenAnswers.in(alignment).texts().get("why")}. */
  public static WrittenAnswers in(Alignment work) {
    List<Stray> strays =
        work.positions().mapToObj(i -> stray(work, i)).filter(s -> !s.text.isBlank()).toList();
    WrittenAnswers answers = new WrittenAnswers(new LinkedHashMap<>(), new ArrayList<>());
    for (Part part : work.parts()) {
      if (part.role() == Role.WRITTEN || part.role() == Role.TASK) {
        answers.add(work, part, strays);
      }
    }
    return answers;
  }

  private static Stray stray(Alignment work, int position) {
    Cell cell = work.cell(position);
    int index = work.indexOf(position);
    int above = work.above(position);
    int previous = above >= 0 && isMarkedByHand(work.parts().get(above)) ? above : NONE;
    int next = nextQuestion(work, index == NONE ? above + 1 : index);
    if (index == NONE) {
      int question = previous != NONE ? previous : next;
      boolean fits =
          question != NONE && (!cell.isCode() || isCodeOrTask(work.parts().get(question)));
      boolean isPastedCode = cell.isCode() && work.ownerOf(position) != NONE && !fits;
      String text = work.isAdded(position) && !isPastedCode ? cell.source() : "";
      return new Stray(
          position, text, cell.isCode(), above, work.below(position), fits ? question : NONE);
    }
    Part part = work.parts().get(index);
    boolean isEditedProse = !part.cell().isCode() && !part.isAnswer() && !work.isAsGiven(position);
    List<String> given = work.released(index).source().lines().map(String::strip).toList();
    String added =
        cell.source().lines().filter(line -> !given.contains(line.strip())).collect(joining("\n"));
    return new Stray(
        position, isEditedProse ? added : "", false, above, index, next != NONE ? next : previous);
  }

  private static boolean isMarkedByHand(Part part) {
    return part.isGraded() && part.role() != Role.TEST;
  }

  private static boolean isCodeOrTask(Part part) {
    return part.cell().isCode() || part.role() == Role.TASK;
  }

  /** The question that the prose from this index on leads up to; else NONE. */
  private static int nextQuestion(Alignment work, int from) {
    return work.parts().stream()
        .skip(from)
        .filter(part -> part.cell().isCode() || isMarkedByHand(part))
        .limit(1)
        .filter(WrittenAnswers::isMarkedByHand)
        .mapToInt(Part::index)
        .findFirst()
        .orElse(NONE);
  }

  private void add(Alignment work, Part part, List<Stray> strays) {
    int index = part.index();
    int own = work.positionOf(index);
    Map<Integer, String> pieces = new TreeMap<>();
    if (part.isAnswer()
        && own != NONE
        && !work.isAsGiven(own)
        && !work.cell(own).source().isBlank()) {
      pieces.put(own, work.cell(own).source());
    }
    List<Stray> taken = strays.stream().filter(stray -> stray.question == index).toList();
    if (pieces.isEmpty() && taken.isEmpty()) {
      taken =
          strays.stream()
              .filter(stray -> stray.touches(index) || isLaterProse(stray, index))
              .toList();
    }
    taken.forEach(stray -> pieces.put(stray.position, stray.text));
    texts.put(part.name(), pieces.values().stream().map(String::strip).collect(joining("\n\n")));
    if (part.isAnswer() && !taken.isEmpty()) {
      String cells = taken.stream().map(stray -> "" + (stray.position + 1)).collect(joining(", "));
      flags.add(
          "%s: text outside its cell was taken as part of the answer (the student's cell %s)."
              .formatted(part.name(), cells));
    }
  }

  private static boolean isLaterProse(Stray stray, int index) {
    return !stray.isCode && stray.question == NONE && stray.below >= index;
  }
}
