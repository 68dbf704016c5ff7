package kindling.frames.spark;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.classic.ExpressionUtils;
import scala.collection.immutable.Seq;

/** Makes Spark columns and SQL functions of users' functions. */
public final class Calls {
  private Calls() {}

  public static Column column(Routine routine, List<Column> arguments) {
    List<Expression> children = arguments.stream().map(ExpressionUtils::expression).toList();
    Expression call = expression(routine, Scala.seq(children));
    return ExpressionUtils.column(
        call instanceof AggregateCall aggregate ? aggregate.toAggregateExpression() : call);
  }

  public static void register(SparkSession session, Routine routine) {
    Plans.classic(session)
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(
            routine.name(), arguments -> expression(routine, arguments), "java_udf");
  }

  /** Runs an action when the running task ends, however it ends. Outside a task it does nothing. */
  public static void afterTask(Runnable action) {
    TaskContext task = TaskContext.get();
    if (task != null) {
      task.addTaskCompletionListener(
          (org.apache.spark.util.TaskCompletionListener) context -> action.run());
    }
  }

  static String sql(String name, Seq<Expression> arguments) {
    return Scala.list(arguments).stream()
        .map(Expression::sql)
        .collect(Collectors.joining(", ", name + "(", ")"));
  }

  private static Expression expression(Routine routine, Seq<Expression> arguments) {
    if (routine instanceof Routine.OnRows rows) {
      return new RowCall(rows, ArgumentNames.UNKNOWN, arguments);
    }
    return routine instanceof Routine.OnBatches batches
        ? new VectorCall(batches, ArgumentNames.UNKNOWN, arguments)
        : new AggregateCall((Routine.OnGroups) routine, ArgumentNames.UNKNOWN, arguments, 0, 0);
  }
}
