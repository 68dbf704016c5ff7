package kindling.frames.spark;

import java.util.List;
import kindling.frames.FrameException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/** Small tools for building plans and for getting at the plan of a Dataset. */
final class Plans {
  private Plans() {}

  static org.apache.spark.sql.classic.Dataset<?> classic(Dataset<?> dataset) {
    if (dataset instanceof org.apache.spark.sql.classic.Dataset<?> classic) {
      return classic;
    }
    throw connectIsUnsupported();
  }

  static org.apache.spark.sql.classic.SparkSession classic(SparkSession session) {
    if (session instanceof org.apache.spark.sql.classic.SparkSession classic) {
      return classic;
    }
    throw connectIsUnsupported();
  }

  static org.apache.spark.sql.classic.Dataset<Row> dataset(SparkSession session, LogicalPlan plan) {
    return org.apache.spark.sql.classic.Dataset.ofRows(classic(session), plan);
  }

  static Seq<Attribute> attributes(StructType schema) {
    return Scala.seq(Scala.list(DataTypeUtils.toAttributes(schema)));
  }

  static Alias alias(Expression value, String name) {
    return new Alias(
        value,
        name,
        NamedExpression.newExprId(),
        Scala.seq(List.of()),
        Option.empty(),
        Scala.seq(List.of()));
  }

  static Project project(List<? extends NamedExpression> columns, LogicalPlan child) {
    return new Project(Scala.seq(columns), child);
  }

  static List<DataType> types(List<? extends Expression> expressions) {
    return expressions.stream().map(Expression::dataType).toList();
  }

  /** Where each of the columns is in a plan's output. */
  static int[] positions(List<Attribute> columns, Seq<Attribute> output) {
    List<?> ids = Scala.list(output).stream().map(Attribute::exprId).toList();
    return columns.stream().mapToInt(column -> ids.indexOf(column.exprId())).toArray();
  }

  static FrameException connectIsUnsupported() {
    return new FrameException(
        "Frames run inside Spark's own JVMs, so they need a classic session, not Spark Connect.");
  }
}
