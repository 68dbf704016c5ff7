package kindling.frames.spark;

import com.google.common.collect.Iterators;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import kindling.frames.vector.Batch;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Runs a {@link MapBatches}. The generated code of the nodes above reads its vectors directly, so
 * no row is built on the way out.
 */
public final class MapBatchesExec extends CodegenNode {
  private static final long serialVersionUID = 1L;

  private final BatchOperator operator;
  private final Seq<Attribute> inputs;
  private final Seq<Attribute> results;
  private @Nullable SQLMetric outputRows;
  private @Nullable SQLMetric ownTime;

  /** Takes the node's parts in the order of {@link #productElement}. */
  public MapBatchesExec(
      BatchOperator operator, Seq<Attribute> inputs, Seq<Attribute> results, SparkPlan child) {
    super(child);
    this.operator = operator;
    this.inputs = inputs;
    this.results = results;
  }

  /** The node's output. {@code inStage} says that it is part of a whole-stage code generation. */
  JavaRDD<Batch> batches(boolean inStage) {
    BatchOperator work = operator;
    boolean resize = work.showsBatches();
    int rows = resize ? Settings.batchRows(conf()) : Settings.DEFAULT_BATCH_ROWS;
    SQLMetric counter = outputRows();
    SQLMetric timer = ownTime();
    return session()
        .withActive(() -> PlanBatches.of(child, Scala.list(inputs), inStage, rows))
        .mapPartitions(
            input -> {
              Stopwatch watch = new Stopwatch(timer);
              Iterator<Batch> untimed =
                  watch.without(resize ? Batch.resize(input, rows, rows) : input);
              return Iterators.transform(
                  watch.of(() -> work.run(untimed)),
                  batch -> {
                    counter.add(batch.rows());
                    return batch;
                  });
            });
  }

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

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    if (keys().isEmpty()) {
      return super.requiredChildDistribution();
    }
    return Scala.seq(
        List.of(new ClusteredDistribution(Scala.seq(keys()), false, Option.empty(), false)));
  }

  @Override
  public Seq<Seq<SortOrder>> requiredChildOrdering() {
    List<SortOrder> order =
        keys().stream()
            .map(
                key ->
                    new SortOrder(
                        key,
                        Ascending$.MODULE$,
                        Ascending$.MODULE$.defaultNullOrdering(),
                        Scala.seq(List.of())))
            .toList();
    return Scala.seq(List.of(Scala.<SortOrder>seq(order)));
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return new scala.collection.immutable.Map.Map2<>(
        "numOutputRows", outputRows(), "ownTime", ownTime());
  }

  @Override
  public Seq<Attribute> output() {
    return MapBatches.output(operator, inputs, results);
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(Scala.<Expression>seq(Scala.list(results)));
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new MapBatchesExec(operator, inputs, results, children.head());
  }

  @Override
  public String nodeName() {
    return operator.name();
  }

  @Override
  public scala.collection.Iterator<Object> stringArgs() {
    return productIterator().drop(1);
  }

  @Override
  List<Object> parts() {
    return List.of(operator, inputs, results, child);
  }

  private List<Attribute> keys() {
    return Scala.list(inputs).subList(0, operator.keyColumns());
  }

  private synchronized SQLMetric ownTime() {
    if (ownTime == null) {
      ownTime = SQLMetrics.createNanoTimingMetric(sparkContext(), "time in this operator", -1);
    }
    return ownTime;
  }

  private synchronized SQLMetric outputRows() {
    if (outputRows == null) {
      outputRows = SQLMetrics.createMetric(sparkContext(), "number of output rows");
    }
    return outputRows;
  }
}
