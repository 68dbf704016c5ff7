package kindling.frames.spark;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kindling.frames.vector.Batch;
import kindling.frames.vector.DecimalVec;
import kindling.frames.vector.FlatTextVec;
import kindling.frames.vector.IntVec;
import kindling.frames.vector.LongVec;
import kindling.frames.vector.NumberVec;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.TableCacheQueryStageExec;
import org.apache.spark.sql.execution.columnar.ColumnAccessor;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatch;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatchSerializer;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/**
 * Reads a cached Dataset column by column, as Spark stores it. Spark's own reader builds rows
 * unless every column is a plain number.
 *
 * <p>A stored column is its number of nulls, their rows, the id of an encoding, and the other
 * values.
 */
final class CachedBatches {
  private static final int PLAIN = 0;
  private static final int RUNS = 1;
  private static final int DICTIONARY = 2;
  private static final int INT_STEPS = 4;
  private static final int LONG_STEPS = 5;

  private CachedBatches() {}

  /** Whether the plan is a scan of the cache, and these columns are stored in a known way. */
  static boolean canRead(SparkPlan plan, List<Attribute> columns) {
    return unwrap(plan) instanceof InMemoryTableScanExec scan
        && scan.relation().cacheBuilder().serializer().getClass()
            == DefaultCachedBatchSerializer.class
        && Plans.types(columns).stream().allMatch(CachedBatches::canRead);
  }

  static JavaRDD<Batch> read(SparkPlan plan, List<Attribute> columns) {
    InMemoryTableScanExec scan = (InMemoryTableScanExec) unwrap(plan);
    List<DataType> types = Plans.types(columns);
    int[] positions = Plans.positions(columns, scan.relation().output());
    SQLMetric scanned = scan.longMetric("numOutputRows");
    RDD<CachedBatch> stored = scan.baseCacheRDD();
    if (scan.conf().inMemoryPartitionPruning() && scan.predicates().nonEmpty()) {
      // This skips the batches whose least and greatest values rule them out.
      var filter =
          scan.relation()
              .cacheBuilder()
              .serializer()
              .buildFilter(scan.predicates(), scan.relation().output());
      stored =
          stored.mapPartitionsWithIndexInternal(
              filter, false, false, false, Scala.tag(CachedBatch.class));
    }
    return stored
        .toJavaRDD()
        .map(
            cached -> {
              scanned.add(cached.numRows());
              return read((DefaultCachedBatch) cached, positions, types);
            });
  }

  private static SparkPlan unwrap(SparkPlan plan) {
    return plan instanceof TableCacheQueryStageExec stage ? stage.plan() : plan;
  }

  private static boolean canRead(DataType type) {
    return Vec.isBulk(type)
        || List.of(
                NumericType.class,
                BooleanType.class,
                StringType.class,
                BinaryType.class,
                ArrayType.class,
                MapType.class,
                StructType.class)
            .stream()
            .anyMatch(known -> known.isInstance(type));
  }

  private static Batch read(DefaultCachedBatch cached, int[] positions, List<DataType> types) {
    List<Vec> columns = new ArrayList<>(positions.length);
    for (int i = 0; i < positions.length; i++) {
      ByteBuffer in =
          ByteBuffer.wrap(cached.buffers()[positions[i]]).order(ByteOrder.nativeOrder());
      DataType type = types.get(i);
      Vec layout = Vec.empty(type, 0);
      boolean inBulk =
          Vec.isBulk(type) || layout instanceof TextVec || layout instanceof DecimalVec;
      columns.add(
          inBulk ? column(in, type, cached.numRows()) : bySpark(in, type, cached.numRows()));
    }
    return new Batch(columns, cached.numRows());
  }

  private static Vec bySpark(ByteBuffer in, DataType type, int rows) {
    ColumnAccessor stored = ColumnAccessor.apply(type, in);
    Object[] cell = new Object[1];
    GenericInternalRow holder = new GenericInternalRow(cell);
    Vec values = Vec.empty(type, rows);
    for (int row = 0; row < rows; row++) {
      stored.extractTo(holder, 0);
      InternalValues.add(values, cell[0]);
    }
    return values;
  }

  private static Vec column(ByteBuffer in, DataType type, int rows) {
    int[] nulls = new int[in.getInt()];
    Arrays.setAll(nulls, i -> in.getInt());
    int count = rows - nulls.length;
    int encoding = in.getInt();
    Vec values =
        switch (encoding) {
          case PLAIN -> {
            Vec all = Vec.empty(type, count);
            all.reserveContent(in.remaining() - (long) Integer.BYTES * count);
            yield plain(in, all, count);
          }
          case RUNS -> runs(in, type, count);
          case DICTIONARY -> dictionary(in, type, count);
          case INT_STEPS, LONG_STEPS -> steps(in, type, count);
          default -> throw new IllegalStateException("Spark's cache has the encoding " + encoding);
        };
    if (nulls.length == 0) {
      return values;
    }
    int[] picks = new int[rows];
    for (int row : nulls) {
      picks[row] = -1;
    }
    for (int row = 0, next = 0; row < rows; row++) {
      picks[row] = picks[row] < 0 ? -1 : next++;
    }
    return values.take(picks);
  }

  private static Vec plain(ByteBuffer in, Vec target, int count) {
    if (target instanceof FlatTextVec text) {
      text.readEach(in, count);
    } else if (target instanceof DecimalVec decimals) {
      decimals.read(in, count);
    } else {
      ((NumberVec) target).read(in, count);
    }
    return target;
  }

  /** Each value is followed by how often it repeats. */
  private static Vec runs(ByteBuffer in, DataType type, int count) {
    Vec distinct = Vec.empty(type, 0);
    int[] picks = new int[count];
    for (int row = 0; row < count; ) {
      plain(in, distinct, 1);
      int end = row + in.getInt();
      Arrays.fill(picks, row, end, distinct.size() - 1);
      row = end;
    }
    return distinct.take(picks);
  }

  private static Vec dictionary(ByteBuffer in, DataType type, int count) {
    int size = in.getInt();
    Vec distinct = plain(in, Vec.empty(type, size), size);
    short[] codes = new short[count];
    in.asShortBuffer().get(codes);
    int[] picks = new int[count];
    for (int row = 0; row < count; row++) {
      picks[row] = codes[row];
    }
    return distinct.take(picks);
  }

  /** One byte is the step from the last value. The least byte says that a whole value follows. */
  private static Vec steps(ByteBuffer in, DataType type, int count) {
    Vec values = Vec.empty(type, count);
    long last = 0;
    for (int row = 0; row < count; row++) {
      byte step = in.get();
      if (values instanceof LongVec longs) {
        last = step == Byte.MIN_VALUE ? in.getLong() : last + step;
        longs.add(last);
      } else {
        last = step == Byte.MIN_VALUE ? in.getInt() : last + step;
        ((IntVec) values).add((int) last);
      }
    }
    return values;
  }
}
