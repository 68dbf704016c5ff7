package kindling.frames.table;

import java.util.Arrays;
import java.util.List;
import kindling.frames.FrameException;
import kindling.frames.spark.Schemas;
import kindling.frames.vector.Batch;
import kindling.frames.vector.FlatTextVec;
import kindling.frames.vector.Rows;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import tech.tablesaw.api.StringColumn;

/** Splits strings into columns, keeping an empty part apart from an absent one. */
public final class Splitting {
  private Splitting() {}

  public static Rows split(StringColumn strings, String separator, String... names) {
    TextVec source = (TextVec) ColumnReader.read(strings);
    StructType schema = new StructType();
    for (String name : names) {
      schema = schema.add(name, DataTypes.StringType);
    }
    List<Vec> columns = Batch.empty(Schemas.types(schema), source.size()).columns();
    byte[] mark = TextVec.encode(separator);
    if (mark.length == 0 || names.length == 0) {
      throw new FrameException(
          "split needs a separator that is not empty, and a name for each part.");
    }
    for (int row = 0; row < source.size(); row++) {
      int end = source.start(row) + source.length(row);
      int from = source.isNull(row) ? end + 1 : source.start(row);
      for (int i = 0; i < names.length; i++) {
        if (from > end) {
          columns.get(i).addNull();
        } else {
          int to = i == names.length - 1 ? end : find(mark, source.data(), from, end);
          ((FlatTextVec) columns.get(i)).add(source.data(), from, to - from);
          from = to + mark.length;
        }
      }
    }
    return new Rows(schema, new Batch(columns, source.size()));
  }

  /** In UTF-8 the bytes of one character never occur inside another. Gives {@code end} for none. */
  private static int find(byte[] mark, byte[] text, int from, int end) {
    for (int at = from; at + mark.length <= end; at++) {
      if (text[at] == mark[0] && Arrays.equals(text, at, at + mark.length, mark, 0, mark.length)) {
        return at;
      }
    }
    return end;
  }
}
