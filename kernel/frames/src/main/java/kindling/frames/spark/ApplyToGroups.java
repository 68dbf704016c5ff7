package kindling.frames.spark;

import com.google.common.collect.AbstractIterator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import kindling.frames.FrameException;
import kindling.frames.vector.Batch;
import kindling.frames.vector.ObjectVec;
import kindling.frames.vector.Words;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Reads the blocks of {@link PackGroups} in key order, and calls a function on one whole group at a
 * time. There is always a key column; where the user gave none it is a constant that {@code
 * keySchema} leaves out.
 */
record ApplyToGroups(
    FramePlans.GroupFunction function, StructType keySchema, List<StructType> sides)
    implements BatchOperator {

  @Override
  public String name() {
    return "ApplyInFrames";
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
        sides.stream().map(side -> new Blocks(Schemas.types(side))).toList();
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
        return function.apply(javaKey, readGroup(key, javaKey));
      } catch (OutOfMemoryError e) {
        throw outOfMemory(describe(javaKey), e);
      }
    }

    private List<Batch> readGroup(InternalRow key, Row javaKey) {
      List<List<byte[]>> blocks = new ArrayList<>();
      readers.forEach(reader -> blocks.add(new ArrayList<>()));
      long bytes = 0;
      do {
        byte[] block = (byte[]) ((ObjectVec) packed.column(keyColumns())).get(row++);
        bytes += Blocks.bytes(Objects.requireNonNull(block));
        if (bytes > limit) {
          throw tooLarge(describe(javaKey), overLimit(limit));
        }
        blocks.get(Blocks.side(block)).add(block);
      } while (hasBlock() && keyOrder.compare(key, key()) == 0);
      List<Batch> group = new ArrayList<>();
      for (int side = 0; side < readers.size(); side++) {
        group.add(readers.get(side).read(blocks.get(side)));
      }
      return group;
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
