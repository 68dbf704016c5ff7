package kindling.frames.spark;

import com.google.common.collect.AbstractIterator;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import kindling.frames.vector.Batch;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxedUnit;

/**
 * Runs the jobs that bring batches to the driver. Under a local master tasks hand them over as they
 * are; otherwise they come as Arrow. Each partition has one slot, so a retry cannot add rows.
 */
final class Fetch {
  /** Smaller batches are joined, as their overhead would outweigh their values. */
  private static final int MIN_BATCH_ROWS = 1024;

  private static final int MAX_BATCH_ROWS = 1 << 16;

  /** An executor holds a partition's result about this many times over while it sends it. */
  private static final int COPIES_OF_A_RESULT = 5;

  private static final String SPARKS_LIMIT = "spark.driver.maxResultSize";

  private final JavaRDD<Batch> source;
  private final StructType schema;
  private final SizeLimit limit;
  private final Map<Integer, List<Batch>> slots = new ConcurrentHashMap<>();

  Fetch(JavaRDD<Batch> source, StructType schema, SizeLimit limit) {
    this.source = source;
    this.schema = schema;
    this.limit = limit;
  }

  /** Fetches at least the first {@code wanted} rows, from as few partitions as it can. */
  List<Batch> first(long wanted) {
    int partitions = source.getNumPartitions();
    List<Batch> batches = new ArrayList<>();
    long rows = 0;
    int from = 0;
    while (from < partitions && rows < wanted) {
      int to = wanted == Long.MAX_VALUE ? partitions : (int) Math.min(partitions, 4L * from + 1);
      run(IntStream.range(from, to).<Object>mapToObj(i -> i).toList(), wanted - rows);
      for (; from < to; from++) {
        for (Batch batch : Objects.requireNonNull(slots.remove(from))) {
          batches.add(batch);
          rows += batch.rows();
        }
      }
    }
    return batches;
  }

  private void run(List<Object> partitions, long wanted) {
    if (source.context().isLocal()) {
      Handover<Fetch> self = new Handover<>(this);
      try {
        submit(partitions, batches -> keep(self, upTo(wanted, batches)), (index, nothing) -> {});
      } finally {
        self.withdraw();
      }
      return;
    }
    StructType columns = schema;
    long ceiling = limit.ceiling();
    String limitSource = limit.source();
    Map<Integer, byte[][]> arrived = new ConcurrentHashMap<>();
    submit(
        partitions,
        batches -> encode(upTo(wanted, batches), columns, ceiling, limitSource),
        (partition, messages) -> {
          limit.add(Arrays.stream(messages).mapToLong(message -> message.length).sum());
          arrived.put(partition, messages);
        });
    List.copyOf(arrived.keySet()).parallelStream()
        .forEach(partition -> slots.put(partition, decode(arrived.remove(partition))));
  }

  private interface Task extends Serializable {
    byte[][] run(Iterator<Batch> batches);
  }

  private void submit(List<Object> partitions, Task task, BiConsumer<Integer, byte[][]> receiver) {
    SparkContext context = source.context();
    try {
      context.runJob(
          source.mapPartitions(batches -> List.<byte[][]>of(task.run(batches)).iterator()).rdd(),
          (scala.Function2<TaskContext, scala.collection.Iterator<byte[][]>, byte[][]>
                  & Serializable)
              (taskContext, results) -> results.next(),
          Scala.seq(partitions),
          (index, messages) -> {
            receiver.accept((Integer) partitions.get((Integer) index), messages);
            return BoxedUnit.UNIT;
          },
          Scala.tag(byte[][].class));
    } catch (Exception e) { // Scala throws its checked SparkException undeclared.
      String message = String.valueOf(e.getMessage());
      if (message.contains("bigger than " + SPARKS_LIMIT)) {
        String sizes = message.replaceFirst("(?s).*(Total size of|Serialized task)", "$1");
        throw SizeLimit.stopped(Character.toLowerCase(sizes.charAt(0)) + sizes.substring(1));
      }
      throw e;
    }
  }

  private static byte[][] keep(Handover<Fetch> driver, Iterator<Batch> batches) {
    List<Batch> kept = new ArrayList<>();
    LongConsumer counter = driver.get().limit.forTask();
    while (batches.hasNext()) {
      Batch batch = batches.next();
      kept.add(batch);
      counter.accept(batch.bytes());
    }
    driver.get().slots.put(TaskContext.getPartitionId(), kept);
    return new byte[0][];
  }

  private static byte[][] encode(
      Iterator<Batch> batches, StructType schema, long limit, String limitSource) {
    long ownLimit = Runtime.getRuntime().maxMemory() / COPIES_OF_A_RESULT;
    List<byte[]> messages = new ArrayList<>();
    long bytes = 0;
    while (batches.hasNext()) {
      byte[] message = ArrowBatches.encode(schema, batches.next());
      messages.add(message);
      bytes += message.length;
      if (bytes > limit) {
        throw SizeLimit.exceeded(bytes, limit, limitSource);
      }
      if (bytes > ownLimit) {
        throw SizeLimit.exceeded(
            bytes, ownLimit, "what an executor can send from one partition; repartition helps");
      }
    }
    return messages.toArray(new byte[0][]);
  }

  private List<Batch> decode(byte[] @Nullable [] messages) {
    List<DataType> types = Schemas.types(schema);
    return Arrays.stream(Objects.requireNonNull(messages))
        .map(message -> ArrowBatches.decode(types, message))
        .toList();
  }

  private static Iterator<Batch> upTo(long wanted, Iterator<Batch> batches) {
    Iterator<Batch> sized =
        Batch.resize(batches, (int) Math.min(wanted, MIN_BATCH_ROWS), MAX_BATCH_ROWS);
    return new AbstractIterator<>() {
      private long left = wanted;

      @Override
      protected @Nullable Batch computeNext() {
        if (left == 0 || !sized.hasNext()) {
          return endOfData();
        }
        Batch batch = sized.next();
        int rows = (int) Math.min(left, batch.rows());
        left -= rows;
        return batch.range(0, rows);
      }
    };
  }
}
