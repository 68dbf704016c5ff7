package kindling.frames.spark;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Lists;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import kindling.frames.FrameException;
import kindling.frames.vector.Batch;
import kindling.frames.vector.ObjectVec;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import kindling.frames.vector.Words;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Reads the blocks of {@link PackGroups} in key order, and calls a function on one whole group at a
 * time. There is always a key column; where the user gave none it is a constant that {@code
 * keySchema} leaves out.
 *
 * @param carriedColumns how many of the keys lead the output, if the function gives one row a group
 */
record ApplyToGroups(
    String name,
    FramePlans.GroupFunction function,
    StructType keySchema,
    List<Side> sides,
    int carriedColumns)
    implements BatchOperator {

  /**
   * One input. A block leaves out the columns that are keys, as its own row has their values.
   *
   * @param keyOf for each column, which key it is, or -1
   */
  record Side(List<DataType> types, List<Integer> keyOf) implements Serializable {
    /** Where the columns are that blocks hold. */
    List<Integer> packed() {
      return IntStream.range(0, types.size()).filter(i -> keyOf.get(i) < 0).boxed().toList();
    }
  }

  /** The row that a block came in, after its keys. */
  private record Arrival(Batch batch, int row) {
    byte[] block() {
      return (byte[]) ((ObjectVec) batch.column(batch.columns().size() - 1)).get(row);
    }
  }

  @Override
  public int keyColumns() {
    return Math.max(keySchema.size(), 1);
  }

  @Override
  public Iterator<Batch> run(Iterator<Batch> input) {
    return new Results(input);
  }

  /** Explains a group that is too large, given what is known of its size. */
  static FrameException tooLarge(String group, String reason) {
    return new FrameException(
        String.format(
            "%s is too large: %s. A function gets its whole group in memory at once. Group by more"
                + " columns, select fewer, or use one of Spark's built-in functions, which have no"
                + " such limit.",
            group, reason));
  }

  static FrameException outOfMemory(String group, OutOfMemoryError error) {
    // As a cause, the error would make Spark end the JVM, although the group is about to go.
    FrameException explained = tooLarge(group, "the JVM ran out of memory on it");
    explained.addSuppressed(error);
    return explained;
  }

  static String overLimit(long limit) {
    return "it has passed the limit of "
        + Words.bytes(limit)
        + " ("
        + Settings.MAX_GROUP_SIZE
        + ")";
  }

  private final class Results extends AbstractIterator<Batch> {
    private final Iterator<Batch> input;
    private final long limit = Settings.maxGroupBytes();
    private final Converter keyReader = JavaValues.reader(keySchema);
    private final Comparator<InternalRow> keyOrder =
        RowOrdering.createNaturalAscendingOrdering(Scala.seq(Schemas.types(keySchema)));
    private final List<Blocks> readers =
        sides.stream()
            .map(side -> new Blocks(side.packed().stream().map(side.types::get).toList()))
            .toList();
    private Batch packed = new Batch(List.of(), 0);
    private int row;

    Results(Iterator<Batch> input) {
      this.input = input;
    }

    @Override
    protected @Nullable Batch computeNext() {
      if (!hasBlock()) {
        return endOfData();
      }
      TaskContext.get().killTaskIfInterrupted();
      InternalRow key = key();
      Row javaKey = (Row) keyReader.convert(key);
      try {
        List<Vec> output = new ArrayList<>();
        for (int i = 0; i < carriedColumns; i++) {
          output.add(packed.column(i).copyRange(row, row + 1));
        }
        Batch result = function.apply(javaKey, readGroup(key, javaKey));
        output.addAll(result.columns());
        return new Batch(output, result.rows());
      } catch (OutOfMemoryError e) {
        throw outOfMemory(describe(javaKey), e);
      }
    }

    private List<Batch> readGroup(InternalRow key, Row javaKey) {
      List<List<Arrival>> arrivals = new ArrayList<>();
      sides.forEach(side -> arrivals.add(new ArrayList<>()));
      long bytes = 0;
      do {
        Arrival arrival = new Arrival(packed, row);
        byte[] block = arrival.block();
        bytes += Blocks.bytes(block);
        for (int index : sides.get(Blocks.side(block)).keyOf) {
          bytes += index < 0 ? 0 : Blocks.rows(block) * keyBytes(packed.column(index));
        }
        if (bytes > limit) {
          throw tooLarge(describe(javaKey), overLimit(limit));
        }
        arrivals.get(Blocks.side(block)).add(arrival);
        row++;
      } while (hasBlock() && keyOrder.compare(key, key()) == 0);
      List<Batch> group = new ArrayList<>();
      for (int side = 0; side < sides.size(); side++) {
        group.add(unpack(sides.get(side), readers.get(side), arrivals.get(side)));
      }
      return group;
    }

    private long keyBytes(Vec keys) {
      return keys instanceof TextVec text
          ? Integer.BYTES + text.length(row)
          : keys.bytes() / keys.size();
    }

    private static Batch unpack(Side side, Blocks reader, List<Arrival> arrivals) {
      Batch stored = reader.read(Lists.transform(arrivals, Arrival::block));
      List<Vec> columns = new ArrayList<>(stored.columns());
      for (int i = 0; i < side.types.size(); i++) {
        int key = side.keyOf.get(i);
        if (key >= 0) {
          // Each block has its own, as keys that Spark calls equal may differ, such as by case.
          Vec keys = Vec.empty(side.types.get(i), stored.rows());
          for (Arrival arrival : arrivals) {
            keys.addRepeated(arrival.batch.column(key), arrival.row, Blocks.rows(arrival.block()));
          }
          columns.add(i, keys);
        }
      }
      return new Batch(columns, stored.rows());
    }

    private boolean hasBlock() {
      while (row == packed.rows() && input.hasNext()) {
        packed = input.next();
        row = 0;
      }
      return row < packed.rows();
    }

    private InternalRow key() {
      return InternalValues.row(packed.columns().subList(0, keySchema.size()), row);
    }

    private static String describe(Row key) {
      return "The " + Words.group(key);
    }
  }
}
