package kindling.frames.spark;

import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import kindling.frames.FrameException;
import kindling.frames.embed.FrameCollected;
import kindling.frames.vector.Batch;
import kindling.frames.vector.Vec;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Brings a Dataset to the driver as whole columns, as one SQL execution named "toFrame". */
public final class Collector {

  private final QueryExecution query;
  private final StructType schema;
  private final SizeLimit limit;

  private Collector(Dataset<?> dataset) {
    // A plan of its own sees whatever has been cached since the Dataset last ran.
    query =
        Plans.dataset(dataset.sparkSession(), Plans.classic(dataset).logicalPlan())
            .queryExecution();
    schema = dataset.schema();
    limit = new SizeLimit(query.sparkSession().sessionState().conf());
  }

  /**
   * Collects the rows and gives each column to {@code finish}, on several threads if they are
   * large.
   */
  public static <T> List<T> collect(Dataset<?> dataset, BiFunction<StructField, Vec, T> finish) {
    Collector collector = new Collector(dataset);
    SparkContext context = collector.query.sparkSession().sparkContext();
    String tag = "toFrame-" + UUID.randomUUID();
    context.addJobTag(tag);
    try {
      return SQLExecution.withNewExecutionId(
          collector.query, Option.apply("toFrame"), () -> collector.run(finish));
    } catch (Exception e) { // Scala throws its checked exceptions undeclared.
      // Neither an interrupt nor a refusal on the driver stops the tasks.
      if (!context.isStopped()) {
        context.cancelJobsWithTag(tag);
      }
      for (Throwable cause : Throwables.getCausalChain(e)) {
        Throwables.throwIfInstanceOf(cause, FrameException.class);
      }
      throw e;
    } finally {
      context.removeJobTag(tag);
    }
  }

  private <T> List<T> run(BiFunction<StructField, Vec, T> finish) {
    Pieces pieces;
    List<T> columns;
    try {
      pieces = WholeScan.read(query, limit).orElseGet(this::fetchAll);
      columns = pieces.join(schema, finish);
    } catch (OutOfMemoryError e) {
      throw SizeLimit.stopped("the driver ran out of memory");
    }
    SparkContext context = query.sparkSession().sparkContext();
    long execution = Long.parseLong(context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()));
    context.listenerBus().post(new FrameCollected(execution, pieces.rows(), pieces.bytes()));
    return columns;
  }

  private Pieces fetchAll() {
    SparkPlan plan = query.executedPlan();
    Supplier<List<Batch>> job =
        plan instanceof AdaptiveSparkPlanExec adaptive
            ? adaptive.withFinalPlanUpdate(this::prepare)
            : prepare(plan);
    return Pieces.of(schema.size(), job.get());
  }

  private Supplier<List<Batch>> prepare(SparkPlan plan) {
    if (plan instanceof LocalTableScanExec || plan instanceof CommandResultExec) {
      return () -> onDriver(plan);
    }
    if (plan instanceof CollectLimitExec top) {
      long end = top.limit() < 0 ? Long.MAX_VALUE : top.limit();
      Fetch fetch = fetch(top.child(), (int) Math.min(end, Settings.DEFAULT_BATCH_ROWS));
      return () -> between(top.offset(), end, fetch.first(end));
    }
    Fetch fetch = fetch(plan, Settings.DEFAULT_BATCH_ROWS);
    return () -> fetch.first(Long.MAX_VALUE);
  }

  private Fetch fetch(SparkPlan plan, int batchRows) {
    JavaRDD<Batch> batches = PlanBatches.of(plan, Scala.list(plan.output()), false, batchRows);
    return new Fetch(batches, schema, limit);
  }

  private List<Batch> onDriver(SparkPlan plan) {
    BatchBuilder builder = new BatchBuilder(Schemas.types(schema), Settings.DEFAULT_BATCH_ROWS);
    int[] positions = IntStream.range(0, schema.size()).toArray();
    InternalRow[] rows = plan.executeCollect();
    List<Batch> batches = new ArrayList<>();
    for (int row = 0; row < rows.length; row++) {
      if (builder.add(rows[row], positions) || row == rows.length - 1) {
        Batch batch = builder.take();
        limit.add(batch.bytes());
        batches.add(batch);
      }
    }
    return batches;
  }

  private static List<Batch> between(long from, long to, List<Batch> batches) {
    List<Batch> kept = new ArrayList<>();
    long start = 0;
    for (Batch batch : batches) {
      long first = Math.max(from - start, 0);
      long end = Math.min(to - start, batch.rows());
      if (first < end) {
        kept.add(batch.range((int) first, (int) end));
      }
      start += batch.rows();
    }
    return kept;
  }
}
