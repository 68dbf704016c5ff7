package kindling.grader.marking;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import kindling.grader.files.Text;
import kindling.grader.kernel.Launcher;
import kindling.grader.marking.Script.Item;

/** Marks a notebook's code, in as many runs as fairness takes. Right work takes one. */
public record Examiner(Exam exam, Launcher launcher) {
  private static final String IN_ORDER = "with its cells in the master's order";

  /** All of the work that marks depend on, for a cache: {@code Examiner.essence(work)}. */
  public static List<?> essence(Alignment work) {
    return Stream.of(Script.asWritten(work), Script.inMastersOrder(work))
        .flatMap(script -> script.items().stream())
        .map(
            item ->
                List.of(
                    item.name(),
                    item.author(),
                    item.source(),
                    item.released(),
                    item.part() == null ? "" : item.part().name()))
        .toList();
  }

  /** Marks it: {@code new Examiner(exam, launcher).mark(work).score()}. */
  public Marks mark(Alignment work) throws IOException, InterruptedException {
    Run first = Run.of(exam, Script.asWritten(work), launcher);
    Run best = first;
    String how = "";
    Set<String> holds = new LinkedHashSet<>(first.marks().holds());
    for (Map.Entry<Script, String> other : otherReadings(work, first).entrySet()) {
      if (!best.marks().isFull()) {
        Run run = Run.of(exam, other.getKey(), launcher);
        holds.addAll(run.marks().holds());
        if (run.marks().score() > best.marks().score()) {
          best = run;
          how = other.getValue();
        }
      }
    }
    // Cells that are out of order give no useful messages as they stand.
    Marks marks = explained(best, how.equals(IN_ORDER) ? best : first);
    List<String> flags = new ArrayList<>(marks.flags());
    if (!how.isEmpty()) {
      flags.add(
          "It was graded %s. As it stands, it earns %s."
              .formatted(how, Text.points(first.marks().score())));
    }
    holds.addAll(marks.holds());
    return new Marks(marks.tests(), marks.answers(), flags, List.copyOf(holds));
  }

  /** Students run cells in any order, and leave their trials in. Each script has what it does. */
  private static Map<Script, String> otherReadings(Alignment work, Run first) {
    Map<Script, String> readings = new LinkedHashMap<>();
    readings.put(Script.inMastersOrder(work), IN_ORDER);
    readings.putIfAbsent(
        first
            .script()
            .without(
                item -> item.part() == null && !first.replyTo(item).effects().changed().isEmpty()),
        "without the added cells that change a given variable");
    readings.remove(first.script());
    return readings;
  }

  /** Compares a run with Run All of the cells of {@code basis}, as far as any test needs that. */
  private Marks explained(Run run, Run basis) throws IOException, InterruptedException {
    List<Item> items = new ArrayList<>();
    int needed = 0;
    for (Item item : basis.script().items()) {
      // A cell that had to be stopped would only be stopped again.
      if (basis.replyTo(item).end().leavesKernel()) {
        items.add(item);
        String name = item.part() != null && item.isTest() ? item.part().name() : "";
        if (run.unexplained().contains(name) || !run.restoredFor(name).isEmpty()) {
          needed = items.size();
        }
      }
    }
    if (needed == 0) {
      return run.marks();
    }
    Marks own = VisibleRun.of(new Script(items.subList(0, needed)), null, launcher).marks();
    return Feedback.explain(run, own);
  }
}
