package kindling.frames.spark;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.Seq;

/**
 * Teaches a session about this module's plan node on first use, so nothing has to be configured.
 */
final class Planning extends SparkStrategy {
  private static final SparkStrategy STRATEGY = new Planning();
  private static final List<Rule<LogicalPlan>> RULES =
      List.of(new PackAggregates(), new ExtractVectorCalls());

  private Planning() {}

  static void installInActiveSession() {
    if (TaskContext.get() == null
        && SparkSession.getActiveSession()
                .orElse(SparkSession::getDefaultSession)
                .getOrElse(() -> null)
            instanceof org.apache.spark.sql.classic.SparkSession session) {
      ExperimentalMethods methods = session.experimental();
      synchronized (methods) {
        if (!methods.extraStrategies().contains(STRATEGY)) {
          methods.extraStrategies_$eq(plus(methods.extraStrategies(), STRATEGY));
        }
        for (Rule<LogicalPlan> rule : RULES) {
          if (!methods.extraOptimizations().contains(rule)) {
            methods.extraOptimizations_$eq(plus(methods.extraOptimizations(), rule));
          }
        }
      }
    }
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    List<SparkPlan> plans = new ArrayList<>();
    if (plan instanceof MapBatches node) {
      plans.add(
          new MapBatchesExec(node.operator, node.inputs, node.results, planLater(node.child)));
    }
    return Scala.seq(plans);
  }

  private static <T> Seq<T> plus(Seq<T> values, T value) {
    List<T> all = Scala.list(values);
    all.add(value);
    return Scala.seq(all);
  }
}
