package kindling.frames.spark;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import kindling.frames.vector.Batch;
import kindling.frames.vector.ObjectVec;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;

/** Gathers rows into batches. It is public for the generated code that fills it. */
public final class BatchBuilder {
  private static final int FIRST_CAPACITY = 64;

  /** The columns of the open batch. Add one value to each, then call {@link #endRow}. */
  public final Vec[] columns;

  private final List<DataType> types;
  private final int maxRows;
  private final int[] variableWidth;
  private int rows;

  /** Makes a builder for batches of at most {@code maxRows}. */
  public BatchBuilder(List<DataType> types, int maxRows) {
    this.types = types;
    this.maxRows = maxRows;
    columns = Batch.empty(types, FIRST_CAPACITY).columns().toArray(new Vec[0]);
    variableWidth =
        IntStream.range(0, columns.length)
            .filter(i -> columns[i] instanceof TextVec || columns[i] instanceof ObjectVec)
            .toArray();
  }

  /** Counts a row and says whether the batch is now full. */
  public boolean endRow() {
    long bytes = 0;
    for (int index : variableWidth) {
      bytes += columns[index].bytes();
    }
    return ++rows >= maxRows || bytes >= Batch.MAX_BYTES;
  }

  public boolean isEmpty() {
    return rows == 0;
  }

  /** Closes the batch, and wraps it in a row so that it can leave a generated stage. */
  public InternalRow takeWrapped() {
    return new GenericInternalRow(new Object[] {take()});
  }

  static Batch unwrap(InternalRow wrapped) {
    return (Batch) ((GenericInternalRow) wrapped).values()[0];
  }

  /** Adds the values at the given positions of a row, and says whether the batch is now full. */
  boolean add(InternalRow row, int[] positions) {
    for (int i = 0; i < columns.length; i++) {
      int position = positions[i];
      InternalValues.add(
          columns[i], row.isNullAt(position) ? null : row.get(position, types.get(i)));
    }
    return endRow();
  }

  Batch take() {
    Batch batch = new Batch(List.of(columns), rows);
    Arrays.setAll(columns, i -> columns[i].emptyLike());
    rows = 0;
    return batch;
  }
}
