package kindling.frames.embed;

import java.io.Serializable;
import java.util.List;
import kindling.frames.ObjectColumn;
import kindling.frames.spark.ArrowBatches;
import kindling.frames.spark.Schemas;
import kindling.frames.table.ColumnMaker;
import kindling.frames.table.ColumnReader;
import kindling.frames.table.Columns;
import kindling.frames.vector.Batch;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import tech.tablesaw.columns.Column;

/** Stands in for a column in a stream of Java objects. */
final class PortableColumn implements Serializable {
  private static final long serialVersionUID = 1L;

  private final StructField field;
  private final boolean ofObjects;

  /**
   * Arrow bytes, or else a list of the user's own objects, which no Spark type would keep as they
   * are.
   */
  private final Object values;

  PortableColumn(Column<?> column) {
    ofObjects = column instanceof ObjectColumn<?>;
    if (ofObjects && !Columns.isFromSpark(column)) {
      field = Schemas.field(column.name(), DataTypes.NullType);
      values = column.asList();
    } else {
      field = Columns.field(column);
      Batch batch = new Batch(List.of(ColumnReader.read(column)), column.size());
      values = ArrowBatches.encode(new StructType().add(field), batch);
    }
  }

  private Object readResolve() {
    if (!(values instanceof byte[] arrow)) {
      return ObjectColumn.create(field.name(), (List<?>) values);
    }
    Vec vector = ArrowBatches.decode(List.of(field.dataType()), arrow).column(0);
    return ofObjects ? ColumnMaker.exact(field, vector) : ColumnMaker.make(field, vector);
  }
}
