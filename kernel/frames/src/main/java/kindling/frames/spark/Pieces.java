package kindling.frames.spark;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import kindling.frames.vector.Batch;
import kindling.frames.vector.EachColumn;
import kindling.frames.vector.Vec;
import kindling.frames.vector.Words;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Collected rows: for each column, the vectors that make it up, in order. */
final class Pieces {
  private final List<List<Vec>> columns;
  private final long rows;
  private final long bytes;

  /** Takes over the lists, which must be modifiable. */
  Pieces(List<List<Vec>> columns, long rows) {
    this.columns = columns;
    this.rows = requireArraySize(rows);
    bytes = columns.stream().flatMap(List::stream).mapToLong(Vec::bytes).sum();
  }

  static Pieces of(int width, List<Batch> batches) {
    List<List<Vec>> columns = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      int index = i;
      columns.add(new ArrayList<>(Lists.transform(batches, batch -> batch.column(index))));
    }
    return new Pieces(columns, batches.stream().mapToLong(Batch::rows).sum());
  }

  static int requireArraySize(long rows) {
    if (rows > Vec.MAX_LENGTH) {
      throw SizeLimit.stopped(Words.count(rows, "row") + " are more than a Java array can hold");
    }
    return (int) rows;
  }

  long rows() {
    return rows;
  }

  long bytes() {
    return bytes;
  }

  /** Lets go of each column's pieces as soon as that column is whole. */
  <T> List<T> join(StructType schema, BiFunction<StructField, Vec, T> finish) {
    return EachColumn.map(
        columns.size(),
        rows,
        i -> {
          StructField field = schema.fields()[i];
          List<Vec> parts = columns.get(i);
          boolean whole = parts.size() == 1 && parts.get(0).type().equals(field.dataType());
          Vec column = whole ? parts.get(0) : Vec.concat(field.dataType(), parts);
          parts.clear();
          return finish.apply(field, column);
        });
  }
}
