package kindling.frames.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.jspecify.annotations.Nullable;

/**
 * Moves each {@link VectorCall} out of the node that uses it, into a {@link MapBatches} below that
 * node. Nested calls come out one layer at a time, innermost first.
 */
final class ExtractVectorCalls extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // A correlated subquery is first rewritten as a join, and comes by again as part of that.
    if (plan instanceof Subquery subquery && subquery.correlated()) {
      return plan;
    }
    return rewrite(plan, null);
  }

  /** {@code parent} is null for the root. */
  private static LogicalPlan rewrite(LogicalPlan original, @Nullable LogicalPlan parent) {
    if (original.expressions().exists(whole -> whole.exists(ExtractVectorCalls::asksForFile))) {
      return original;
    }
    LogicalPlan plan = afterTopRows(original);
    LogicalPlan node = plan.mapChildren(child -> rewrite(child, plan));
    if (node instanceof Command || !hasCall(node)) {
      return node;
    }
    if (node instanceof Aggregate aggregate
        && aggregate.aggregateExpressions().exists(c -> runsAfter((Expression) c, aggregate))) {
      return fromAggregate(aggregate);
    }
    LogicalPlan extracted = extract(node);
    if (extracted.fastEquals(node)) {
      return node;
    }
    // Such a parent names the columns that it needs, and does not mind others.
    AttributeSet needed = parent != null && selects(parent) ? parent.references() : null;
    if (node instanceof Filter filter) {
      return fromFilter(filter, needed == null ? node.outputSet() : needed);
    }
    return needed != null || extracted.output().equals(node.output())
        ? extracted
        : Plans.project(Scala.list(node.output()), extracted);
  }

  /** A batch reads ahead, into other files. Calls below such an expression go a row at a time. */
  private static boolean asksForFile(Expression part) {
    return part instanceof InputFileName
        || part instanceof InputFileBlockStart
        || part instanceof InputFileBlockLength;
  }

  /**
   * Moves a projection with calls from between a sort and its limit to above both. With a batch
   * node between them Spark would not see that the limit must take the top rows.
   */
  private static LogicalPlan afterTopRows(LogicalPlan plan) {
    if (isLimit(plan)
        && afterTopRows(plan.children().head()) instanceof Project project
        && hasCall(project)
        && isSorted(project.child())) {
      return new Project(project.projectList(), plan.withNewChildren(project.children()));
    }
    return plan;
  }

  private static boolean isSorted(LogicalPlan plan) {
    return isLimit(plan)
        ? isSorted(plan.children().head())
        : plan instanceof Sort sort && sort.global();
  }

  private static boolean isLimit(LogicalPlan plan) {
    return plan instanceof GlobalLimit || plan instanceof LocalLimit || plan instanceof Offset;
  }

  private static boolean selects(LogicalPlan plan) {
    return plan instanceof Project || plan instanceof Aggregate;
  }

  /** Applies the plain conditions first, so a function never sees the rows that they remove. */
  private static LogicalPlan fromFilter(Filter filter, AttributeSet needed) {
    LogicalPlan plan = filter.child();
    List<Expression> conditions = new ArrayList<>();
    if (filter.condition().deterministic()) {
      addConjuncts(filter.condition(), conditions);
    } else {
      conditions.add(filter.condition());
    }
    Optional<Expression> plain = conditions.stream().filter(c -> !hasCall(c)).reduce(And::new);
    if (plain.isPresent()) {
      plan = new Filter(plain.get(), plan);
    }
    conditions.removeIf(condition -> !hasCall(condition));
    for (int i = 0; i < conditions.size(); i++) {
      AttributeSet later = AttributeSet.apply(Scala.seq(conditions.subList(i, conditions.size())));
      List<Attribute> kept = among(plan, needed.$plus$plus(later));
      plan = extract(new Filter(conditions.get(i), Plans.project(kept, plan)));
    }
    return Plans.project(among(filter, needed), plan);
  }

  /** Splits off the calls that take aggregates or keys, which must run after the aggregation. */
  private static LogicalPlan fromAggregate(Aggregate aggregate) {
    List<NamedExpression> computed = new ArrayList<>();
    List<NamedExpression> after = new ArrayList<>();
    for (NamedExpression column : Scala.list(aggregate.aggregateExpressions())) {
      if (runsAfter((Expression) column, aggregate)) {
        after.add((NamedExpression) lift((Expression) column, aggregate, computed));
      } else {
        computed.add(column);
        after.add(column.toAttribute());
      }
    }
    Aggregate inner =
        new Aggregate(
            aggregate.groupingExpressions(),
            Scala.seq(computed),
            aggregate.child(),
            aggregate.hint());
    return extract(Plans.project(after, extract(inner)));
  }

  private static Expression lift(
      Expression part, Aggregate aggregate, List<NamedExpression> computed) {
    boolean inLambda =
        !(part instanceof AggregateExpression)
            && part.exists(NamedLambdaVariable.class::isInstance);
    if (runsAfter(part, aggregate) || part.foldable() || inLambda) {
      return part.mapChildren(child -> lift(child, aggregate, computed));
    }
    Alias alias = Plans.alias(part, "aggregated");
    computed.add(alias);
    return alias.toAttribute();
  }

  private static boolean runsAfter(Expression part, Aggregate aggregate) {
    if (part instanceof AggregateExpression
        || aggregate.groupingExpressions().exists(part::semanticEquals)) {
      return false;
    }
    return part instanceof VectorCall
        || part.children().exists(child -> runsAfter(child, aggregate));
  }

  /** Extracts every call that one child can feed. The node may gain output columns. */
  private static LogicalPlan extract(LogicalPlan node) {
    List<LogicalPlan> children = Scala.list(node.children());
    for (int i = 0; i < children.size(); i++) {
      Layer layer = new Layer(children.get(i));
      LogicalPlan replaced = node.mapExpressions(layer::replace);
      if (!layer.calls.isEmpty()) {
        children.set(
            i, layer.build(selects(node) ? replaced.references() : layer.child.outputSet()));
        return extract(replaced.withNewChildren(Scala.seq(children)));
      }
    }
    return node;
  }

  /** The calls whose arguments can be computed from one plan as it stands. */
  private static final class Layer {
    private final LogicalPlan child;
    private final List<VectorCall> calls = new ArrayList<>();
    private final List<Attribute> results = new ArrayList<>();

    Layer(LogicalPlan child) {
      this.child = child;
    }

    Expression replace(Expression expression) {
      if (!(expression instanceof VectorCall call) || !isReady(call)) {
        return expression.mapChildren(this::replace);
      }
      for (int i = 0; i < calls.size(); i++) {
        if (calls.get(i).semanticEquals(call)) {
          return results.get(i);
        }
      }
      Attribute result = Plans.alias(call, call.name()).toAttribute();
      calls.add(call);
      results.add(result);
      return result;
    }

    LogicalPlan build(AttributeSet carry) {
      List<NamedExpression> columns = new ArrayList<>(among(child, carry));
      int carried = columns.size();
      List<EvaluateVectors.Call> work = new ArrayList<>();
      for (VectorCall call : calls) {
        work.add(new EvaluateVectors.Call(call.routine, call.fields()));
        for (Expression argument : Scala.list(call.children())) {
          columns.add(
              argument instanceof Attribute plain ? plain : Plans.alias(argument, "argument"));
        }
      }
      Project input = Plans.project(columns, child);
      return new MapBatches(
          new EvaluateVectors(carried, work), input.output(), Scala.seq(results), input);
    }

    private boolean isReady(VectorCall call) {
      return call.references().subsetOf(child.outputSet())
          && !call.children().exists(argument -> argument.exists(Layer::blocks));
    }

    private static boolean blocks(Expression part) {
      return part instanceof VectorCall
          || part instanceof AggregateExpression
          || part instanceof WindowExpression
          || part instanceof NamedLambdaVariable;
    }
  }

  private static List<Attribute> among(LogicalPlan plan, AttributeSet wanted) {
    return Scala.list(plan.output()).stream().filter(wanted::contains).toList();
  }

  private static void addConjuncts(Expression condition, List<Expression> conjuncts) {
    if (condition instanceof And and) {
      addConjuncts(and.left(), conjuncts);
      addConjuncts(and.right(), conjuncts);
    } else {
      conjuncts.add(condition);
    }
  }

  private static boolean hasCall(LogicalPlan node) {
    return node.expressions().exists(expression -> hasCall(expression));
  }

  private static boolean hasCall(Expression expression) {
    return expression.exists(VectorCall.class::isInstance);
  }
}
