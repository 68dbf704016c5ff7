package kindling.frames.table;

import com.google.common.base.Splitter;
import java.util.List;
import kindling.frames.spark.Schemas;
import kindling.frames.vector.Batch;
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
    Splitter splitter = Splitter.on(separator).limit(names.length);
    for (int row = 0; row < source.size(); row++) {
      List<String> parts = source.isNull(row) ? List.of() : splitter.splitToList(source.get(row));
      for (int i = 0; i < names.length; i++) {
        if (i < parts.size()) {
          ((TextVec) columns.get(i)).add(parts.get(i));
        } else {
          columns.get(i).addNull();
        }
      }
    }
    return new Rows(schema, new Batch(columns, source.size()));
  }
}
