package kindling.metrics.spark;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import kindling.metrics.Operator;
import kindling.metrics.Stage.Step;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** Reads a plan of Spark's as {@link Operator}s, without the nodes that only wrap others. */
public final class Operators {
  private static final int FIELDS_SHOWN = 8;
  private static final int DETAIL_WIDTH = 200;
  private static final Set<String> KEEP_ROW_COUNT =
      Set.of(
          "Project",
          "Sort",
          "Window",
          "AQEShuffleRead",
          "Coalesce",
          "ColumnarToRow",
          "DeserializeToObject",
          "MapElements",
          "SerializeFromObject",
          "Subquery",
          "WriteFiles");
  private static final Set<String> RUN_LAMBDAS =
      Set.of(
          "VectorUdf",
          "ApplyInFrames",
          "AggregateUdf",
          "MapInFrames",
          "MapElements",
          "MapPartitions",
          "MapGroups",
          "CoGroup",
          "AppendColumns",
          "TypedFilter");

  /** An operator, and the metrics by which a stage that ran it is known. */
  record Placed(Step step, Set<Long> metrics) {}

  /** The metrics on the two sides of a broadcast. */
  record Broadcast(Set<Long> from, Set<Long> to) {}

  private record Timer(String name, long millis) {}

  private final Map<Long, Long> values;
  private final List<Placed> placed = new ArrayList<>();
  private final List<Broadcast> broadcasts = new ArrayList<>();

  /** Takes the values of metrics by their ids. */
  Operators(Map<Long, Long> values) {
    this.values = values;
  }

  /** Plans afresh, so that the Dataset's own plan still sees what is cached later. */
  public static Operator.Plans plans(Dataset<?> dataset) {
    QueryExecution own = dataset.queryExecution();
    QueryExecution query =
        own.sparkSession().sessionState().executePlan(own.analyzed(), CommandExecutionMode.SKIP());
    return new Operator.Plans(
        logical(query.analyzed()),
        logical(query.optimizedPlan()),
        new Operators(Map.of()).read(query.executedPlan()));
  }

  private static Operator logical(LogicalPlan node) {
    OptionalLong none = OptionalLong.empty();
    List<Operator> children = asJava(node.children()).stream().map(Operators::logical).toList();
    return new Operator(
        node.nodeName(), detail(node), runsUserCode(node), none, none, none, "", children);
  }

  /** The operators read so far, each after those that feed it. */
  List<Placed> placed() {
    return placed;
  }

  List<Broadcast> broadcasts() {
    return broadcasts;
  }

  Operator read(SparkPlan plan) {
    return read(plan, null, false);
  }

  /** {@code limited} says that a limit above may have stopped the node early. */
  private Operator read(SparkPlan node, @Nullable WholeStageCodegenExec loop, boolean limited) {
    if (node instanceof AdaptiveSparkPlanExec adaptive) {
      return read(adaptive.executedPlan(), null, limited);
    } else if (node instanceof QueryStageExec stage) {
      return read(stage.plan(), null, limited);
    } else if (node instanceof InputAdapter adapter) {
      return read(adapter.child(), null, limited);
    } else if (node instanceof WholeStageCodegenExec fused) {
      return read(fused.child(), fused, limited);
    }
    Set<Long> metrics = metrics(node).stream().map(SQLMetric::id).collect(Collectors.toSet());
    List<Operator> children = new ArrayList<>();
    for (SparkPlan child : asJava(node.children())) {
      children.add(
          read(child, loop, node instanceof LimitExec || (limited && !(node instanceof Exchange))));
      if (placed.get(placed.size() - 1).step.name().equals("BroadcastExchange")) {
        broadcasts.add(new Broadcast(placed.get(placed.size() - 2).metrics, metrics));
      }
    }
    if (metrics.isEmpty() && !children.isEmpty()) {
      // It runs in the stage of its input, unless that is the far side of a shuffle.
      Placed input = placed.get(placed.size() - 1);
      metrics = input.step.name().matches(".*(Exchange|ShuffleRead)") ? Set.of() : input.metrics;
    }
    if (node instanceof InMemoryTableScanExec cache) {
      Operator filling = read(cache.relation().cachedPlan());
      if (filling.all().anyMatch(operator -> operator.rows().orElse(0) > 0)) {
        children.add(filling);
      }
    }
    OptionalLong rows = rows(node, children, limited);
    asJava(node.subqueries()).forEach(subquery -> children.add(read(subquery)));
    String name = node.nodeName().strip();
    boolean userCode = runsUserCode(node);
    placed.add(
        new Placed(new Step(name, node instanceof InMemoryTableScanExec, userCode), metrics));
    Optional<Timer> timer = timer(node, loop);
    return new Operator(
        name,
        detail(node),
        userCode,
        source(node, children),
        rows,
        timer.stream().mapToLong(Timer::millis).findAny(),
        timer.map(Timer::name).orElse(""),
        List.copyOf(children));
  }

  private static Collection<SQLMetric> metrics(SparkPlan node) {
    return asJava(node.metrics()).values();
  }

  private OptionalLong rows(SparkPlan node, List<Operator> children, boolean limited) {
    Map<String, SQLMetric> metrics = asJava(node.metrics());
    SQLMetric count = metrics.get("numOutputRows");
    if (count == null && node instanceof Exchange) {
      count = metrics.get("shuffleRecordsWritten");
    }
    if (count != null && !values.isEmpty()) {
      return OptionalLong.of(values.getOrDefault(count.id(), 0L));
    }
    if (!KEEP_ROW_COUNT.contains(node.nodeName())) {
      return OptionalLong.empty();
    }
    boolean inputIsWhole =
        node.nodeName().matches("Sort|Window") || children.get(0).name().equals("Exchange");
    return limited && inputIsWhole ? OptionalLong.empty() : children.get(0).rows();
  }

  /** Its longest timer, or else that of the loop that it was compiled into. */
  private Optional<Timer> timer(SparkPlan node, @Nullable WholeStageCodegenExec loop) {
    Optional<Timer> own =
        metrics(node).stream()
            .filter(metric -> metric.metricType().matches("timing|nsTiming"))
            .filter(metric -> values.containsKey(metric.id()))
            .map(metric -> new Timer(metric.name().get(), millis(metric)))
            .max(Comparator.comparingLong(Timer::millis).thenComparing(Timer::name));
    if (own.isPresent() || loop == null) {
      return own;
    }
    return timer(loop, null)
        .map(whole -> new Timer("all of loop " + loop.codegenStageId(), whole.millis));
  }

  private long millis(SQLMetric metric) {
    long value = values.getOrDefault(metric.id(), 0L);
    return metric.metricType().equals("nsTiming") ? value / 1_000_000 : value;
  }

  /** A Dataset's columns keep their ids in every query made from it. */
  private static OptionalLong source(SparkPlan node, List<Operator> children) {
    if (!children.isEmpty()
        || node instanceof InMemoryTableScanExec
        || node instanceof ReusedExchangeExec
        || node.logicalLink().isEmpty()) {
      return OptionalLong.empty();
    }
    return asJava(node.logicalLink().get().collectLeaves().head().output()).stream()
        .mapToLong(column -> column.exprId().id())
        .findFirst();
  }

  private static boolean runsUserCode(QueryPlan<?> node) {
    return RUN_LAMBDAS.contains(node.nodeName())
        || asJava(node.expressions()).stream().anyMatch(Operators::isUserCode);
  }

  private static boolean isUserCode(Expression expression) {
    return expression instanceof UserDefinedExpression
        // How a typed filter calls its lambda.
        || (expression instanceof Invoke call && call.targetObject() instanceof Literal)
        || asJava(expression.children()).stream().anyMatch(Operators::isUserCode);
  }

  /** As in {@code explain()}, less the ids, folders and class names that a reader does not need. */
  private static String detail(QueryPlan<?> node) {
    String text =
        node instanceof FileSourceScanExec scan
            ? detail(scan)
            : node.simpleString(FIELDS_SHOWN)
                .replaceFirst("^[!']?" + Pattern.quote(node.nodeName()), "")
                .replaceFirst("(?s)^\\((.*), output=\\[.*", "$1");
    String plain =
        text.replaceAll("(?<=[\\w)])#\\d+L?|, \\[plan_id=\\d+]|@\\p{XDigit}{6,8}\\b", "")
            .replaceAll("\\bfile:/[^,\\]]*/", "")
            .replaceAll("[\\w.$]*\\$Lambda[\\w$/]*", "lambda")
            .replaceAll("\\b(?:java|org|kindling)\\.(?:[a-z0-9]+\\.)*(?=[A-Z])", "")
            .replaceAll("\\s+", " ");
    return StringUtils.abbreviate(plain.strip(), "…", DETAIL_WIDTH);
  }

  private static String detail(FileSourceScanExec scan) {
    Map<String, String> facts = asJava(scan.metadata());
    String partitions = facts.getOrDefault("PartitionFilters", "[]");
    return "PushedFilters: %s, %sColumns: %s"
        .formatted(
            facts.get("PushedFilters"),
            partitions.equals("[]") ? "" : "PartitionFilters: " + partitions + ", ",
            asJava(scan.output()).stream().map(Attribute::name).toList());
  }
}
