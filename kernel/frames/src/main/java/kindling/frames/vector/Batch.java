package kindling.frames.vector;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Some rows, column by column. It counts its rows itself because it may have no columns. */
public record Batch(List<Vec> columns, int rows) {
  /**
   * A batch is closed at about this size however few its rows, so wide values stay in bounds. A
   * task holds several at once, so it is smaller where each core has little heap.
   */
  public static final long MAX_BYTES =
      Math.min(
          8 << 20,
          Runtime.getRuntime().maxMemory() / Runtime.getRuntime().availableProcessors() / 64);

  /** Makes a batch with no rows and room for {@code capacity}. */
  public static Batch empty(List<DataType> types, int capacity) {
    List<Vec> columns = new ArrayList<>(types.size());
    for (DataType type : types) {
      columns.add(Vec.empty(type, capacity));
    }
    return new Batch(columns, 0);
  }

  /** Joins batches end to end. A single batch is returned as it is. */
  public static Batch concat(List<DataType> types, List<Batch> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    List<Vec> columns = new ArrayList<>();
    for (DataType type : types) {
      int index = columns.size();
      columns.add(Vec.concat(type, Lists.transform(parts, part -> part.column(index))));
    }
    return new Batch(columns, Math.toIntExact(parts.stream().mapToLong(Batch::rows).sum()));
  }

  /** Cuts and joins batches to between two sizes. The last and very wide ones may be smaller. */
  public static Iterator<Batch> resize(Iterator<Batch> batches, int minRows, int maxRows) {
    return new AbstractIterator<>() {
      private Batch current = new Batch(List.of(), 0);
      private int used;

      @Override
      protected @Nullable Batch computeNext() {
        List<Batch> parts = new ArrayList<>();
        long bytes = 0;
        int rows = 0;
        while (rows < minRows && bytes < MAX_BYTES && hasRows()) {
          int count = Math.min(maxRows - rows, current.rows - used);
          Batch part = current.range(used, used + count);
          parts.add(part);
          bytes += part.bytes();
          used += count;
          rows += count;
        }
        return parts.isEmpty() ? endOfData() : concat(parts.get(0).types(), parts);
      }

      private boolean hasRows() {
        while (used == current.rows && batches.hasNext()) {
          current = batches.next();
          used = 0;
        }
        return used < current.rows;
      }
    };
  }

  public Vec column(int index) {
    return columns.get(index);
  }

  public List<DataType> types() {
    return columns.stream().map(Vec::type).toList();
  }

  public long bytes() {
    long bytes = 0;
    for (Vec column : columns) {
      bytes += column.bytes();
    }
    return bytes;
  }

  /** A copy of some rows, or this batch if they are all of its rows. */
  public Batch range(int from, int to) {
    return to - from == rows ? this : copyRange(from, to);
  }

  public Batch copyRange(int from, int to) {
    return map(column -> column.copyRange(from, to), to - from);
  }

  public Batch take(int[] picked) {
    return map(column -> column.take(picked), picked.length);
  }

  /** Picks columns. One that is picked twice is copied, so no two of them share an array. */
  public Batch select(int[] indexes) {
    List<Vec> picked = new ArrayList<>(indexes.length);
    for (int index : indexes) {
      Vec column = columns.get(index);
      picked.add(picked.contains(column) ? column.copy() : column);
    }
    return new Batch(picked, rows);
  }

  private Batch map(UnaryOperator<Vec> change, int newRows) {
    return new Batch(columns.stream().map(change).toList(), newRows);
  }
}
