package kindling.frames.spark;

import java.util.ArrayList;
import java.util.List;
import kindling.frames.vector.Batch;
import kindling.frames.vector.Vec;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Finds the cheapest way to get some columns of a physical plan as batches. */
final class PlanBatches {
  private PlanBatches() {}

  /** The lowest node that has some columns ready, and what they are called there. */
  record Source(SparkPlan plan, List<Attribute> columns, boolean inStage) {
    int[] positions() {
      return Plans.positions(columns, plan.output());
    }
  }

  /**
   * Reads a plan. {@code inStage} says that Spark has prepared the plan for whole-stage code
   * generation. Rows are gathered {@code batchRows} at a time; ready-made batches keep their size.
   */
  static JavaRDD<Batch> of(
      SparkPlan plan, List<Attribute> columns, boolean inStage, int batchRows) {
    JavaRDD<Batch> batches = read(plan, columns, inStage, batchRows);
    if (!(plan instanceof WholeStageCodegenExec)) {
      return batches;
    }
    // The node's own code does not run, so it would not time its stage.
    SQLMetric timer = plan.longMetric("pipelineTime");
    return batches.mapPartitions(all -> new Stopwatch(timer).of(() -> all));
  }

  private static JavaRDD<Batch> read(
      SparkPlan plan, List<Attribute> columns, boolean inStage, int batchRows) {
    Source source = source(plan, columns, inStage);
    int[] positions = source.positions();
    if (source.plan instanceof MapBatchesExec node) {
      return node.batches(source.inStage).map(batch -> batch.select(positions));
    }
    if (CachedBatches.canRead(source.plan, source.columns)) {
      return CachedBatches.read(source.plan, source.columns);
    }
    if (source.plan.supportsColumnar()) {
      List<DataType> types = Plans.types(columns);
      return source.plan.executeColumnar().toJavaRDD().map(batch -> copy(batch, positions, types));
    }
    SQLConf conf = plan.conf();
    boolean generate =
        source.inStage
            || (conf.wholeStageEnabled()
                && !WholeStageCodegenExec.isTooManyFields(conf, source.plan.schema()));
    SparkPlan rows = generate && !source.inStage ? new InputAdapter(source.plan) : source.plan;
    SparkPlan gather = new GatherRowsExec(Scala.seq(source.columns), batchRows, rows);
    SparkPlan top = generate ? new WholeStageCodegenExec(gather, 0) : gather;
    return top.execute().toJavaRDD().map(BatchBuilder::unwrap);
  }

  /** Looks through the nodes that only wrap, rename or turn batches into rows. */
  static Source source(SparkPlan plan, List<Attribute> columns, boolean inStage) {
    if (plan instanceof WholeStageCodegenExec stage) {
      return source(stage.child(), columns, true);
    }
    if (plan instanceof InputAdapter
        || plan instanceof ColumnarToRowExec
        || plan instanceof CacheToRowsExec) {
      return source(plan.children().head(), columns, false);
    }
    if (plan instanceof ProjectExec project) {
      List<Attribute> below = renamed(project, Plans.positions(columns, plan.output()));
      if (below.size() == columns.size()) {
        return source(project.child(), below, inStage);
      }
    }
    return new Source(plan, columns, inStage);
  }

  /** The child's columns behind those positions of a projection that only pass a column on. */
  private static List<Attribute> renamed(ProjectExec project, int[] positions) {
    List<NamedExpression> list = Scala.list(project.projectList());
    List<Attribute> sources = new ArrayList<>();
    for (int position : positions) {
      Object named = list.get(position);
      if ((named instanceof Alias alias ? alias.child() : named) instanceof Attribute source) {
        sources.add(source);
      }
    }
    return sources;
  }

  private static Batch copy(ColumnarBatch batch, int[] positions, List<DataType> types) {
    List<Vec> columns = new ArrayList<>(positions.length);
    for (int i = 0; i < positions.length; i++) {
      columns.add(ColumnVectors.copy(batch.column(positions[i]), types.get(i), batch.numRows()));
    }
    return new Batch(columns, batch.numRows());
  }
}
