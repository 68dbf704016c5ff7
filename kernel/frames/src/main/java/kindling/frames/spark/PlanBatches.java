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
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Finds the cheapest way to get some columns of a physical plan as batches. */
final class PlanBatches {
  private PlanBatches() {}

  /**
   * Reads a plan. {@code inStage} says that Spark has prepared the plan for whole-stage code
   * generation. Rows are gathered {@code batchRows} at a time; ready-made batches keep their size.
   */
  static JavaRDD<Batch> of(
      SparkPlan plan, List<Attribute> columns, boolean inStage, int batchRows) {
    if (plan instanceof WholeStageCodegenExec stage) {
      return of(stage.child(), columns, true, batchRows);
    }
    if (plan instanceof InputAdapter adapter) {
      return of(adapter.child(), columns, false, batchRows);
    }
    if (plan instanceof ColumnarToRowExec toRows) {
      return of(toRows.child(), columns, false, batchRows);
    }
    int[] positions = Plans.positions(columns, plan.output());
    if (plan instanceof MapBatchesExec node) {
      return node.batches(inStage).map(batch -> batch.select(positions));
    }
    if (plan.supportsColumnar()) {
      List<DataType> types = Plans.types(columns);
      return plan.executeColumnar().toJavaRDD().map(batch -> copy(batch, positions, types));
    }
    if (plan instanceof ProjectExec project) {
      List<Attribute> sources = renamed(project, positions);
      if (sources.size() == columns.size()) {
        return of(project.child(), sources, inStage, batchRows);
      }
    }
    SparkPlan gather = new GatherRowsExec(Scala.seq(columns), batchRows, plan);
    SparkPlan top = inStage ? new WholeStageCodegenExec(gather, 0) : gather;
    return top.execute().toJavaRDD().map(BatchBuilder::unwrap);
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
