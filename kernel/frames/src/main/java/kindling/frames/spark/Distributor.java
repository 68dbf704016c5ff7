package kindling.frames.spark;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import kindling.frames.vector.Batch;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/** Makes a Dataset of rows that are on the driver. */
public final class Distributor {
  /** Each partition travels inside its task, which Spark caps at 128 MB. */
  private static final long MAX_PARTITION_BYTES = 16 << 20;

  private static final String NODE_NAME = "ScanFrame";

  /** Reads ranges of rows, given by their ends, from the driver's own vectors. */
  private record ReadRanges(Handover<Batch> data) implements BatchOperator {
    @Override
    public String name() {
      return NODE_NAME;
    }

    @Override
    public Iterator<Batch> run(Iterator<Batch> input) {
      return eachRow(input, ends -> copies(ends.getInt(0), ends.getInt(1)));
    }

    private Iterator<Batch> copies(int from, int to) {
      Batch all = data.get();
      int step = Settings.DEFAULT_BATCH_ROWS;
      return LongStream.iterate(from, start -> start < to, start -> start + step)
          .mapToObj(start -> all.copyRange((int) start, (int) Math.min(to, start + step)))
          .iterator();
    }
  }

  private record ReadArrow(StructType schema) implements BatchOperator {
    @Override
    public String name() {
      return NODE_NAME;
    }

    @Override
    public Iterator<Batch> run(Iterator<Batch> input) {
      List<DataType> types = Schemas.types(schema);
      return eachRow(
          input, row -> List.of(ArrowBatches.decode(types, row.getBinary(0))).iterator());
    }
  }

  private Distributor() {}

  /** Keeps a few rows in the plan itself, where showing or collecting them needs no job. */
  public static Dataset<Row> inPlan(SparkSession session, StructType schema, Batch rows) {
    Seq<InternalRow> data = Scala.seq(Lists.newArrayList(InternalValues.rows(rows)));
    return Plans.dataset(
        session, new LocalRelation(Plans.attributes(schema), data, false, Option.empty()));
  }

  /** Spreads rows over partitions, in order. The Dataset keeps the batch. */
  public static Dataset<Row> inPartitions(SparkSession session, StructType schema, Batch rows) {
    SparkContext context = Plans.classic(session).sparkContext();
    long busy =
        Math.min(context.defaultParallelism(), rows.rows() / Settings.DEFAULT_BATCH_ROWS + 1);
    List<InternalRow> parcels = new ArrayList<>();
    for (int part = 0; part < busy; part++) {
      int from = (int) (part * (long) rows.rows() / busy);
      int to = (int) ((part + 1L) * rows.rows() / busy);
      if (context.isLocal()) {
        parcels.add(new GenericInternalRow(new Object[] {from, to}));
      } else {
        encode(schema, rows.range(from, to), parcels);
      }
    }
    String parcel = context.isLocal() ? "start int, end int" : "arrow binary";
    // The true size lets Spark broadcast a small frame in a join.
    var size = scala.math.BigInt.apply(Math.max(rows.bytes(), 1));
    LogicalPlan source =
        new LogicalRDD(
            Plans.attributes(StructType.fromDDL(parcel)),
            context.parallelize(Scala.seq(parcels), parcels.size(), Scala.tag(InternalRow.class)),
            new UnknownPartitioning(0),
            Scala.seq(List.of()),
            false,
            Option.empty(),
            Plans.classic(session),
            Option.apply(
                new Statistics(size, Option.empty(), AttributeMap$.MODULE$.empty(), false)),
            Option.empty(),
            false);
    BatchOperator reader =
        context.isLocal() ? new ReadRanges(new Handover<>(rows)) : new ReadArrow(schema);
    return Plans.dataset(session, MapBatches.over(source, reader, schema));
  }

  private static void encode(StructType schema, Batch rows, List<InternalRow> parcels) {
    if (rows.bytes() > MAX_PARTITION_BYTES && rows.rows() > 1) {
      encode(schema, rows.range(0, rows.rows() / 2), parcels);
      encode(schema, rows.range(rows.rows() / 2, rows.rows()), parcels);
    } else {
      parcels.add(new GenericInternalRow(new Object[] {ArrowBatches.encode(schema, rows)}));
    }
  }

  private static Iterator<Batch> eachRow(
      Iterator<Batch> input, Function<InternalRow, Iterator<Batch>> read) {
    Iterator<InternalRow> rows = Iterators.concat(Iterators.transform(input, InternalValues::rows));
    return Iterators.concat(Iterators.transform(rows, read::apply));
  }
}
