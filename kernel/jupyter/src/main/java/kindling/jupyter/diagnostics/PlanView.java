package kindling.jupyter.diagnostics;

import static kindling.frames.vector.Words.number;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import kindling.frames.vector.Words;
import kindling.jupyter.display.Templates;
import kindling.jupyter.display.Values;
import kindling.metrics.Operator;

/** A plan as a table with one operator to a line. Rows flow from the last line to the first. */
public final class PlanView {
  private static final int MOST_LINES = 60;

  private final String title;
  private final boolean measured;
  private final long longest;
  private final long operators;
  private final List<Line> lines = new ArrayList<>();

  /** Its {@code tag} marks a shuffle, a cache or a user's function. */
  private record Line(
      String branch,
      String name,
      String detail,
      String tag,
      String colour,
      String rows,
      String time,
      String timer,
      long percent) {}

  PlanView(String title, Operator plan, boolean measured) {
    this.title = title;
    this.measured = measured;
    longest = Math.max(1, plan.all().mapToLong(node -> node.millis().orElse(0)).max().orElse(0));
    operators = plan.all().count();
    add(plan, "", "");
  }

  /** What {@code %plan} shows. */
  public static DisplayData of(Operator.Plans plans) {
    List<PlanView> views =
        List.of(
            new PlanView("Logical plan: what you asked for", plans.logical(), false),
            new PlanView("Optimised plan: what Spark made of it", plans.optimised(), false),
            new PlanView("Physical plan: how it will start to run", plans.physical(), false));
    return Values.both(
        views.stream().map(PlanView::text).collect(Collectors.joining("\n\n")),
        views.stream().map(view -> view.html(true)).collect(Collectors.joining()));
  }

  /** Only a fork indents, so that a long chain stays readable. */
  private void add(Operator node, String branch, String trunk) {
    if (lines.size() == MOST_LINES) {
      return;
    }
    Palette.Mark mark = Palette.mark(node.name(), node.userCode());
    lines.add(
        new Line(
            branch,
            node.name(),
            node.detail(),
            mark.label,
            mark.colour,
            node.rows().isEmpty() ? "" : number(node.rows().getAsLong()),
            node.millis().isEmpty() ? "" : Words.millis(node.millis().getAsLong()),
            node.timer(),
            100 * node.millis().orElse(0) / longest));
    List<Operator> children = node.children();
    if (children.size() == 1) {
      add(children.get(0), trunk, trunk);
      return;
    }
    for (int i = 0; i < children.size(); i++) {
      boolean last = i == children.size() - 1;
      add(children.get(i), trunk + (last ? "└─ " : "├─ "), trunk + (last ? "   " : "│  "));
    }
  }

  private String footer() {
    return operators > lines.size()
        ? "first " + lines.size() + " of " + Words.count(operators, "operator")
        : "";
  }

  /** One that is not open shows only its title until it is clicked. */
  String html(boolean open) {
    return Templates.render(
        "diagnostics/plan.html",
        Map.of(
            "title",
            title,
            "open",
            open,
            "measured",
            measured,
            "lines",
            lines,
            "footer",
            footer()));
  }

  String text() {
    StringBuilder text = new StringBuilder(title);
    for (Line line : lines) {
      text.append("\n  ").append(line.branch).append((line.name + " " + line.detail).strip());
      text.append(line.rows.isEmpty() ? "" : " | rows: " + line.rows);
      text.append(line.time.isEmpty() ? "" : " | " + line.timer + ": " + line.time);
    }
    return (text + "\n" + footer()).strip();
  }
}
