package kindling.frames.spark;

import com.google.common.collect.AbstractIterator;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Gathers the rows of a plan into batches, each wrapped in a row. On top of a generated stage it
 * takes values straight from that stage's variables. {@link PlanBatches} makes it at run time, so
 * it never shows in a plan.
 */
final class GatherRowsExec extends CodegenNode {
  private static final long serialVersionUID = 1L;

  private final Seq<Attribute> columns;
  private final int batchRows;
  private String builder = "";

  GatherRowsExec(Seq<Attribute> columns, int batchRows, SparkPlan child) {
    super(child);
    this.columns = columns;
    this.batchRows = batchRows;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    List<DataType> types = types();
    int[] positions = Plans.positions(Scala.list(columns), child.output());
    int maxRows = batchRows;
    return child
        .execute()
        .toJavaRDD()
        .mapPartitions(rows -> gather(rows, positions, new BatchBuilder(types, maxRows)))
        .rdd();
  }

  @Override
  public Seq<RDD<InternalRow>> inputRDDs() {
    return ((CodegenSupport) child).inputRDDs();
  }

  @Override
  public String doProduce(CodegenContext context) {
    String builderClass = BatchBuilder.class.getName();
    String types = context.addReferenceObj("types", types(), List.class.getName());
    builder =
        VecCode.field(
            context, builderClass, "new " + builderClass + "(" + types + ", " + batchRows + ")");
    String name = context.freshName("gatherRows");
    String body = ((CodegenSupport) child).produce(context, this);
    String function =
        context.addNewFunction(
            name, "private void " + name + "() throws java.io.IOException {" + body + "}", true);
    // The child returns either because a batch is waiting or because its input has ended.
    return """
        %1$s();
        if (!shouldStop() && !%2$s.isEmpty()) append(%2$s.takeWrapped());
        """
        .formatted(function, builder);
  }

  @Override
  public String doConsume(CodegenContext context, Seq<ExprCode> input, ExprCode row) {
    List<DataType> types = types();
    int[] positions = Plans.positions(Scala.list(columns), child.output());
    StringBuilder code = new StringBuilder();
    for (int i = 0; i < positions.length; i++) {
      code.append(VecCode.append(builder, i, types.get(i), input.apply(positions[i])));
    }
    return code + "if (%1$s.endRow()) append(%1$s.takeWrapped());\n".formatted(builder);
  }

  @Override
  public Seq<Attribute> output() {
    return columns;
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new GatherRowsExec(columns, batchRows, children.head());
  }

  @Override
  List<Object> parts() {
    return List.of(columns, batchRows, child);
  }

  private List<DataType> types() {
    return Plans.types(Scala.list(columns));
  }

  private static Iterator<InternalRow> gather(
      Iterator<InternalRow> rows, int[] positions, BatchBuilder builder) {
    return new AbstractIterator<>() {
      @Override
      protected @Nullable InternalRow computeNext() {
        boolean full = false;
        while (!full && rows.hasNext()) {
          full = builder.add(rows.next(), positions);
        }
        return builder.isEmpty() ? endOfData() : builder.takeWrapped();
      }
    };
  }
}
