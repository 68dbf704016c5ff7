package kindling.frames.spark;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import kindling.frames.spark.GroupPlan.Keyed;
import kindling.frames.vector.Batch;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SessionWindow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.planning.PhysicalAggregation;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import scala.Option;

/**
 * Runs a grouped aggregation that has only aggregate UDFs as a {@link GroupPlan}. Spark's own way
 * sorts single rows once it has seen 128 keys.
 */
final class PackAggregates extends Rule<LogicalPlan> {
  /** {@code arguments} says which column each argument is, for one call after another. */
  private record Reduce(List<AggregateCall> calls, List<Integer> arguments)
      implements FramePlans.GroupFunction {
    @Override
    public Batch apply(Row key, List<Batch> sides) {
      Batch group = sides.get(0).select(Ints.toArray(arguments));
      List<Vec> results = new ArrayList<>();
      int from = 0;
      for (AggregateCall call : calls) {
        int to = from + call.children().size();
        Vec result = Vec.empty(call.dataType(), 1);
        InternalValues.add(
            result, call.reduce(new Batch(group.columns().subList(from, to), group.rows())));
        results.add(result);
        from = to;
      }
      return new Batch(results, 1);
    }
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // A correlated subquery is first rewritten as a join, and comes by again as part of that.
    if (plan.isStreaming() || (plan instanceof Subquery subquery && subquery.correlated())) {
      return plan;
    }
    LogicalPlan node = plan.mapChildren(this::apply);
    // With no keys there is a row even for no input, which only Spark's way gives.
    return node instanceof Aggregate aggregate
            && aggregate.groupingExpressions().nonEmpty()
            && aggregate.expressions().exists(all -> all.exists(AggregateCall.class::isInstance))
        ? rewrite(aggregate)
        : node;
  }

  private LogicalPlan rewrite(Aggregate aggregate) {
    var parts = PhysicalAggregation.unapply(aggregate).get();
    List<NamedExpression> columns = Scala.list(parts._1());
    List<Attribute> keys = columns.stream().map(NamedExpression::toAttribute).toList();
    List<AggregateExpression> uses = Scala.list(parts._2());
    if (!keys.stream().allMatch(PackAggregates::isPlain)
        || !uses.stream().allMatch(PackAggregates::isPlain)) {
      return aggregate;
    }
    List<AggregateCall> calls = new ArrayList<>();
    List<Expression> arguments = new ArrayList<>();
    List<Integer> positions = new ArrayList<>();
    for (AggregateExpression use : uses) {
      List<Expression> bound = new ArrayList<>();
      for (Expression argument : Scala.list(use.aggregateFunction().children())) {
        if (arguments.stream().noneMatch(argument::semanticEquals)) {
          positions.add(arguments.size());
          arguments.add(argument);
        } else {
          positions.add(Iterables.indexOf(arguments, argument::semanticEquals));
        }
        bound.add(new BoundReference(bound.size(), argument.dataType(), argument.nullable()));
      }
      // The call goes to the tasks, and an argument's subquery could not.
      calls.add((AggregateCall) use.aggregateFunction().withNewChildren(Scala.seq(bound)));
    }
    List<Alias> data = arguments.stream().map(value -> Plans.alias(value, "argument")).toList();
    columns.addAll(data);
    LogicalPlan source = Plans.project(columns, aggregate.child());
    Keyed input = new Keyed(source, keys, data.stream().map(Alias::toAttribute).toList());
    List<Attribute> results = uses.stream().map(AggregateExpression::resultAttribute).toList();
    LogicalPlan reduced =
        new GroupPlan(conf(), List.of(input), DataTypeUtils.fromAttributes(Scala.seq(keys)))
            .aggregate(new Reduce(calls, positions), Scala.seq(results));
    return Plans.project(Scala.list(parts._3()), withKeys(keys, reduced));
  }

  /** Gives the leading columns the identities that the aggregation's keys had. */
  private static LogicalPlan withKeys(List<Attribute> keys, LogicalPlan plan) {
    List<NamedExpression> columns = new ArrayList<>(Scala.list(plan.output()));
    for (int i = 0; i < keys.size(); i++) {
      Attribute key = keys.get(i);
      columns.set(
          i,
          new Alias(
              (Expression) columns.get(i),
              key.name(),
              key.exprId(),
              key.qualifier(),
              Option.apply(key.metadata()),
              Scala.seq(List.of())));
    }
    return Plans.project(columns, plan);
  }

  private static boolean isPlain(Attribute key) {
    return RowOrdering.isOrderable(key.dataType())
        && !key.metadata().contains(SessionWindow.marker());
  }

  private static boolean isPlain(AggregateExpression use) {
    return use.aggregateFunction() instanceof AggregateCall
        && !use.isDistinct()
        && use.filter().isEmpty();
  }
}
