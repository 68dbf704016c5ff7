package kindling.jupyter.diagnostics;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;
import static kindling.frames.vector.Words.bytes;
import static kindling.frames.vector.Words.count;
import static kindling.frames.vector.Words.millis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kindling.jupyter.diagnostics.Palette.Mark;
import kindling.jupyter.display.Picture;
import kindling.jupyter.display.Templates;
import kindling.metrics.Activity;
import kindling.metrics.Stage;
import kindling.metrics.Stage.Step;
import org.apache.commons.lang3.StringUtils;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.core.RecursiveGraphLayoutEngine;
import org.eclipse.elk.core.options.CoreOptions;
import org.eclipse.elk.core.util.BasicProgressMonitor;
import org.eclipse.elk.core.util.ElkUtil;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkLabel;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/** Draws stages as boxes of operators, joined by the shuffles and caches between them. */
final class StageGraph {
  private static final int MOST_STAGES = 16;
  private static final int MOST_STEPS = 9;
  private static final int NAME_WIDTH = 23;
  private static final int BOX_WIDTH = 170;
  private static final int HEAD_HEIGHT = 62;
  private static final int STEP_HEIGHT = 24;

  private final Activity activity;
  private final ElkNode graph = ElkGraphUtil.createGraph();
  private final Map<Stage, ElkNode> nodes = new LinkedHashMap<>();
  private final Map<ElkEdge, Mark> edges = new LinkedHashMap<>();

  /** For the id of each stage, the stage that stands for it. */
  private final Map<Integer, Stage> byId = new HashMap<>();

  private record Pill(int y, String name, String colour) {}

  private record Box(
      long x,
      long y,
      long height,
      String title,
      String job,
      String figures,
      String colour,
      boolean skipped,
      List<Pill> pills) {}

  private record Arrow(String points, String colour, String mark, long x, long y, String label) {}

  StageGraph(Activity activity) {
    this.activity = activity;
  }

  Picture draw() {
    List<Stage> all = distinctStages();
    Map<String, Long> actionMillis =
        all.stream()
            .collect(
                Collectors.groupingBy(
                    s -> s.job().actionId(), Collectors.summingLong(Stage::millis)));
    all.stream()
        .sorted(
            comparingLong((Stage s) -> actionMillis.getOrDefault(s.job().actionId(), 0L))
                .reversed())
        .limit(MOST_STAGES)
        .sorted(comparingInt(Stage::id))
        .forEach(this::addNode);
    nodes.keySet().forEach(this::addEdgesTo);
    graph.setProperty(CoreOptions.ASPECT_RATIO, 4.0);
    graph.setProperty(CoreOptions.SPACING_COMPONENT_COMPONENT, 36.0);
    graph.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 14.0);
    new RecursiveGraphLayoutEngine().layout(graph, new BasicProgressMonitor());
    String svg =
        Templates.render(
            "diagnostics/stages.svg",
            Map.of(
                "marks",
                List.of(Mark.values()),
                "width",
                Math.round(graph.getWidth()),
                "height",
                Math.round(graph.getHeight()),
                "boxes",
                nodes.entrySet().stream().map(n -> box(n.getKey(), n.getValue())).toList(),
                "arrows",
                edges.entrySet().stream().map(e -> arrow(e.getKey(), e.getValue())).toList()));
    String caption =
        "Rows go down through a stage. Orange is a shuffle, green a cache and purple your function; a dashed stage was skipped, as its output was at hand."
            + (all.size() > nodes.size()
                ? " These are %d of %s, from the slowest actions."
                    .formatted(nodes.size(), count(all.size(), "stage"))
                : "");
    return new Picture(svg, "Graph of " + count(nodes.size(), "stage"), caption);
  }

  /**
   * Adaptive execution runs a stage as one job and then lists it again, skipped, in the next. That
   * is one stage, so a skipped one shows only if another action did its work.
   */
  private List<Stage> distinctStages() {
    Map<String, Stage> distinct = new LinkedHashMap<>();
    Stream.concat(activity.stages().stream(), activity.skipped().stream())
        .forEach(
            stage -> {
              String output =
                  stage.shuffles() ? "shuffle " + stage.shuffle() : "stage " + stage.id();
              Stage first = distinct.computeIfAbsent(stage.job().actionId() + output, key -> stage);
              byId.putIfAbsent(stage.id(), first);
            });
    return List.copyOf(distinct.values());
  }

  private void addNode(Stage stage) {
    ElkNode node = ElkGraphUtil.createNode(graph);
    node.setDimensions(BOX_WIDTH, HEAD_HEIGHT + steps(stage).size() * STEP_HEIGHT + 4);
    nodes.put(stage, node);
  }

  private void addEdgesTo(Stage stage) {
    stage.parents().stream()
        .filter(byId::containsKey)
        .map(byId::get)
        .distinct()
        .forEach(
            parent ->
                addEdge(
                    parent,
                    stage,
                    Mark.SHUFFLE,
                    parent.skipped() ? "shuffle" : bytes(parent.totals().shuffleWriteBytes())));
    stage.broadcasts().stream()
        .filter(byId::containsKey)
        .map(byId::get)
        .distinct()
        .forEach(sender -> addEdge(sender, stage, Mark.NONE, "broadcast"));
    for (Stage.CacheUse use : stage.caches()) {
      activity.stages().stream()
          .filter(other -> other.caches().stream().anyMatch(c -> c.rdd() == use.rdd() && !c.hit()))
          .findFirst()
          .filter(filler -> use.hit())
          .ifPresent(filler -> addEdge(filler, stage, Mark.CACHE, "cache"));
    }
  }

  private void addEdge(Stage from, Stage to, Mark mark, String label) {
    if (nodes.containsKey(from)) {
      ElkEdge edge = ElkGraphUtil.createSimpleEdge(nodes.get(from), nodes.get(to));
      ElkGraphUtil.createLabel(label, edge).setDimensions(6.2 * label.length(), 14);
      edges.put(edge, mark);
    }
  }

  private static List<Step> steps(Stage stage) {
    List<Step> steps = new ArrayList<>(stage.steps());
    if (steps.size() > MOST_STEPS) {
      List<Step> middle = steps.subList(MOST_STEPS / 2, steps.size() - MOST_STEPS / 2);
      Step folded =
          new Step(
              "… " + middle.size() + " more …",
              middle.stream().anyMatch(Step::cached),
              middle.stream().anyMatch(Step::userCode));
      middle.clear();
      middle.add(folded);
    }
    return steps;
  }

  private static Box box(Stage stage, ElkNode node) {
    List<Step> steps = steps(stage);
    return new Box(
        Math.round(node.getX()),
        Math.round(node.getY()),
        Math.round(node.getHeight()),
        "Stage " + stage.id(),
        StringUtils.abbreviate(
            "job " + stage.job().id() + ": " + stage.job().action(), "…", NAME_WIDTH),
        stage.skipped()
            ? "skipped"
            : count(stage.totals().tasks(), "task") + ", " + millis(stage.millis()),
        stage.skipped() ? "#8c96a3" : Palette.stage(stage.id()),
        stage.skipped(),
        IntStream.range(0, steps.size()).mapToObj(i -> pill(i, steps.get(i))).toList());
  }

  private static Pill pill(int index, Step step) {
    Mark mark = step.cached() ? Mark.CACHE : Palette.mark(step.name(), step.userCode());
    return new Pill(
        HEAD_HEIGHT + index * STEP_HEIGHT,
        StringUtils.abbreviate(step.name(), "…", NAME_WIDTH),
        mark.colour);
  }

  private static Arrow arrow(ElkEdge edge, Mark mark) {
    String points =
        ElkUtil.createVectorChain(edge.getSections().get(0)).stream()
            .map(point -> Math.round(point.x) + "," + Math.round(point.y))
            .collect(Collectors.joining(" "));
    ElkLabel label = edge.getLabels().get(0);
    return new Arrow(
        points,
        mark.colour,
        mark.name(),
        Math.round(label.getX()),
        Math.round(label.getY()),
        label.getText());
  }
}
