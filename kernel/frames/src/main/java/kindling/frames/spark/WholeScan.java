package kindling.frames.spark;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import kindling.frames.vector.NumberVec;
import kindling.frames.vector.Vec;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Collects Parquet or ORC files under a local master with one copy in place of two. Their footers
 * say how many rows each partition has. What {@link ParquetScan} cannot decode goes through Spark's
 * reader.
 */
final class WholeScan {
  /** Below this, the job that counts the rows costs more than the copy that it saves. */
  private static final long FROM_FILE_BYTES = 8 << 20;

  private final List<DataType> types;
  private final int[] positions;
  private final SizeLimit limit;
  private final ScanTarget target;

  private WholeScan(PlanBatches.Source source, List<Long> counts, SizeLimit limit) {
    types = Plans.types(source.columns());
    positions = source.positions();
    this.limit = limit;
    target = new ScanTarget(types, counts, limit);
  }

  /** Reads the query if it is no more than a scan of such files. */
  static Optional<Pieces> read(QueryExecution query, SizeLimit limit) {
    PlanBatches.Source source = source(query);
    if (!query.sparkSession().sparkContext().isLocal()
        || !(source.plan() instanceof FileSourceScanExec files)) {
      return Optional.empty();
    }
    boolean large = files.relation().sizeInBytes() >= FROM_FILE_BYTES;
    return ParquetScan.read(files, source.positions(), limit)
        .or(() -> large ? throughSpark(query, files, limit) : Optional.empty());
  }

  private static Optional<Pieces> throughSpark(
      QueryExecution query, FileSourceScanExec whole, SizeLimit limit) {
    // Spark scans in batches only up to a number of columns, so a wider table is read in strips.
    List<Attribute> columns = Scala.list(query.analyzed().output());
    int width = whole.conf().wholeStageMaxNumFields() - whole.relation().partitionSchema().size();
    List<PlanBatches.Source> strips =
        columns.size() <= width || width < 1
            ? List.of(source(query))
            : Lists.partition(columns, width).stream().map(some -> source(query, some)).toList();
    if (!strips.stream().allMatch(WholeScan::isBatchScan)) {
      return Optional.empty();
    }
    PlanBatches.Source noColumns = source(query, List.of());
    if (!isBatchScan(noColumns)) {
      return Optional.empty();
    }
    List<Long> counts =
        noColumns.plan().executeColumnar().toJavaRDD().mapPartitions(WholeScan::count).collect();
    List<List<Vec>> read = new ArrayList<>();
    for (PlanBatches.Source strip : strips) {
      if (!read(strip, counts, limit, read)) {
        limit.reset();
        return Optional.empty();
      }
    }
    long rows = counts.stream().mapToLong(Long::longValue).sum();
    if (strips.size() > 1) {
      SQLMetric scanned = whole.longMetric("numOutputRows");
      scanned.set(rows);
      SQLMetrics.postDriverMetricUpdates(
          whole.sparkContext(),
          whole.sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
          Scala.seq(List.of(scanned)));
    }
    return Optional.of(new Pieces(read, rows));
  }

  /**
   * Adds the source's columns to {@code read}, unless it does not have the rows that were counted.
   */
  private static boolean read(
      PlanBatches.Source source, List<Long> counts, SizeLimit limit, List<List<Vec>> read) {
    JavaRDD<ColumnarBatch> batches = source.plan().executeColumnar().toJavaRDD();
    if (batches.getNumPartitions() != counts.size()) {
      return false;
    }
    WholeScan scan = new WholeScan(source, counts, limit);
    Handover<WholeScan> driver = new Handover<>(scan);
    try {
      batches.foreachPartition(partition -> fill(driver, partition));
    } finally {
      driver.withdraw();
    }
    // The counts can be wrong, as when Spark is told to skip the rest of a corrupt file.
    return scan.target.isFull() && read.addAll(scan.target.columns());
  }

  private static PlanBatches.Source source(QueryExecution query) {
    SparkPlan plan = query.executedPlan();
    return PlanBatches.source(plan, Scala.list(plan.output()), false);
  }

  private static PlanBatches.Source source(QueryExecution query, List<Attribute> columns) {
    return source(
        Plans.dataset(query.sparkSession(), Plans.project(List.copyOf(columns), query.analyzed()))
            .queryExecution());
  }

  private static boolean isBatchScan(PlanBatches.Source source) {
    return source.plan() instanceof FileSourceScanExec scan && scan.supportsColumnar();
  }

  private static Iterator<Long> count(Iterator<ColumnarBatch> batches) {
    long rows = 0;
    while (batches.hasNext()) {
      rows += batches.next().numRows();
    }
    return List.of(rows).iterator();
  }

  private static void fill(Handover<WholeScan> driver, Iterator<ColumnarBatch> batches) {
    WholeScan scan = driver.get();
    int partition = TaskContext.getPartitionId();
    int at = scan.target.start(partition);
    int end = scan.target.start(partition + 1);
    LongConsumer counter = scan.limit.forTask();
    List<List<Vec>> parts = scan.target.newParts();
    while (batches.hasNext()) {
      ColumnarBatch batch = batches.next();
      if (batch.numRows() > end - at) {
        return;
      }
      scan.copy(batch, at, parts, counter);
      at += batch.numRows();
    }
    if (at == end) {
      scan.target.end(partition, parts);
    }
  }

  private void copy(ColumnarBatch batch, int at, List<List<Vec>> parts, LongConsumer counter) {
    for (int i = 0; i < types.size(); i++) {
      ColumnVector column = batch.column(positions[i]);
      NumberVec whole = target.whole(i);
      if (whole == null) {
        Vec part = ColumnVectors.copy(column, types.get(i), batch.numRows());
        counter.accept(part.bytes());
        parts.get(i).add(part);
      } else {
        ColumnVectors.copyInto(whole, at, column, batch.numRows());
      }
    }
  }
}
