package kindling.frames.spark;

import com.google.common.collect.Iterators;
import java.util.Iterator;
import java.util.List;
import kindling.frames.vector.Batch;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Runs a {@link MapBatches}. */
public final class MapBatchesExec extends BatchNode {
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

  @Override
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
