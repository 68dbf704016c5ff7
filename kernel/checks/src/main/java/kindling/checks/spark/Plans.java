package kindling.checks.spark;

import java.util.LinkedHashSet;
import java.util.Set;
import kindling.frames.spark.MapBatches;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.DeserializeToObject;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ObjectProducer;
import org.apache.spark.sql.catalyst.plans.logical.TypedFilter;
import org.apache.spark.sql.execution.LogicalRDD;
import scala.jdk.javaapi.CollectionConverters;

/** Finds the user's own code in a query. */
public final class Plans {
  private Plans() {}

  /** What the Dataset runs that is not built into Spark: {@code Plans.functions(df).isEmpty()}. */
  public static Set<String> functions(Dataset<?> dataset) {
    Set<String> found = new LinkedHashSet<>();
    // The analysed plan, as a cache or the optimiser can hide a function.
    visit(dataset.queryExecution().analyzed(), found);
    return found;
  }

  private static void visit(LogicalPlan plan, Set<String> found) {
    if (plan instanceof MapBatches) {
      if (plan.nodeName().equals("ScanFrame")) {
        return; // The rows of toSpark.
      }
      found.add("a function on frames");
    } else if (plan instanceof TypedFilter
        || (plan instanceof ObjectProducer && !(plan instanceof DeserializeToObject))) {
      found.add("a lambda on rows");
    } else if (plan instanceof LogicalRDD source && !source.rdd().dependencies().isEmpty()) {
      found.add("an RDD");
    }
    CollectionConverters.asJava(plan.expressions()).forEach(expression -> visit(expression, found));
    CollectionConverters.asJava(plan.subqueries()).forEach(subquery -> visit(subquery, found));
    CollectionConverters.asJava(plan.children()).forEach(child -> visit(child, found));
  }

  private static void visit(Expression expression, Set<String> found) {
    if (expression instanceof UserDefinedExpression function) {
      found.add("the UDF \"" + function.name() + "\"");
    }
    CollectionConverters.asJava(expression.children()).forEach(child -> visit(child, found));
  }
}
