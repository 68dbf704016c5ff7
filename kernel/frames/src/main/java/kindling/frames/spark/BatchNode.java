package kindling.frames.spark;

import com.google.common.collect.Iterators;
import java.util.ArrayList;
import java.util.List;
import kindling.frames.vector.Batch;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/**
 * A physical node that makes batches. The generated code of the nodes above reads their vectors
 * directly, so no row is built on the way out.
 */
abstract class BatchNode extends CodegenNode {
  private static final long serialVersionUID = 1L;

  BatchNode(SparkPlan child) {
    super(child);
  }

  /** The node's output. {@code inStage} says that it is part of a whole-stage code generation. */
  abstract JavaRDD<Batch> batches(boolean inStage);

  @Override
  public RDD<InternalRow> doExecute() {
    StructType schema = schema();
    return batches(false)
        .<InternalRow>mapPartitions(
            batches -> {
              UnsafeProjection unsafe = UnsafeProjection.create(schema);
              return Iterators.transform(
                  Iterators.concat(Iterators.transform(batches, InternalValues::rows)),
                  unsafe::apply);
            })
        .rdd();
  }

  @Override
  @SuppressWarnings("unchecked") // Only the code from doProduce reads it, as Spark's scans do.
  public Seq<RDD<InternalRow>> inputRDDs() {
    return Scala.seq(List.of((RDD<InternalRow>) (RDD<?>) batches(true).rdd()));
  }

  @Override
  public String doProduce(CodegenContext context) {
    String input = VecCode.field(context, "scala.collection.Iterator", "inputs[0]");
    String size = VecCode.field(context, "int", "0");
    String next = VecCode.field(context, "int", "0");
    String batch = context.freshName("batch");
    String row = context.freshName("row");
    StringBuilder load = new StringBuilder();
    List<ExprCode> values = new ArrayList<>();
    for (Attribute column : Scala.list(output())) {
      String vecClass = VecCode.vecClass(column.dataType());
      String vector = VecCode.field(context, vecClass, "null");
      load.append(
          String.format("%s = (%s) %s.column(%s);%n", vector, vecClass, batch, values.size()));
      values.add(VecCode.read(context, column, vector, row));
    }
    context.currentVars_$eq(null);
    // The outer loop lets a limit above stop the node before it asks for another batch.
    return """
        while (%1$s true) {
          if (%2$s == %3$s) {
            if (!%4$s.hasNext()) break;
            %5$s %6$s = (%5$s) %4$s.next();
            %7$s
            %2$s = 0;
            %3$s = %6$s.rows();
          }
          while (%2$s < %3$s) {
            int %8$s = %2$s++;
            %9$s
            %10$s
          }
        }
        """
        .formatted(
            limitNotReachedCond(),
            next,
            size,
            input,
            Batch.class.getName(),
            batch,
            load,
            row,
            consume(context, Scala.seq(values), null),
            shouldStopCheckCode());
  }

  @Override
  public boolean needCopyResult() {
    return false;
  }

  @Override
  public boolean canCheckLimitNotReached() {
    return true;
  }
}
