package kindling.frames.spark;

import java.util.List;
import kindling.frames.vector.Batch;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.runtime.BoxedUnit;

/**
 * Feeds generated code from {@link CachedBatches}, where Spark would first build each row. It does
 * for the cache what Spark's node of the same name does for files.
 */
public final class CacheToRowsExec extends BatchNode {
  private static final long serialVersionUID = 1L;

  private static final class Insert extends Rule<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
      boolean generated =
          plan instanceof CodegenSupport node
              && node.supportCodegen()
              && !(plan instanceof ColumnarToRowExec || plan instanceof BatchNode)
              && conf().wholeStageEnabled();
      return plan.mapChildren(
          child -> generated && suits(child) ? new CacheToRowsExec(child) : apply(child));
    }

    private boolean suits(SparkPlan scan) {
      return CachedBatches.canRead(scan, Scala.list(scan.output()))
          && !WholeStageCodegenExec.isTooManyFields(conf(), scan.schema());
    }
  }

  /** Takes a scan that {@link CachedBatches} can read. */
  public CacheToRowsExec(SparkPlan child) {
    super(child);
  }

  /** Has a session put this node over such scans. */
  public static BoxedUnit inject(SparkSessionExtensions extensions) {
    extensions.injectColumnar(
        session ->
            new ColumnarRule() {
              @Override
              public Rule<SparkPlan> postColumnarTransitions() {
                return new Insert();
              }
            });
    return BoxedUnit.UNIT;
  }

  @Override
  JavaRDD<Batch> batches(boolean inStage) {
    return PlanBatches.of(child, Scala.list(output()), inStage, Settings.DEFAULT_BATCH_ROWS);
  }

  @Override
  public Seq<Attribute> output() {
    return child.output();
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return child.outputOrdering();
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new CacheToRowsExec(children.head());
  }

  @Override
  public String nodeName() {
    return "ColumnarToRow";
  }

  @Override
  List<Object> parts() {
    return List.of(child);
  }
}
