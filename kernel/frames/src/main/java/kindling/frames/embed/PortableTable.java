package kindling.frames.embed;

import java.io.Serializable;
import kindling.frames.Frame;
import kindling.frames.table.TablesawSetup;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** Stands in for a table in a stream of Java objects. */
final class PortableTable implements Serializable {
  private static final long serialVersionUID = 1L;

  private final @Nullable String name;
  private final boolean isFrame;

  /** Each has turned back into a column by the time that this object is resolved. */
  private final Object[] columns;

  PortableTable(Table table) {
    name = table.name();
    isFrame = table instanceof Frame;
    columns = table.columns().stream().map(PortableColumn::new).toArray();
  }

  private Object readResolve() {
    TablesawSetup.ensure();
    Table table = isFrame ? Frame.create(name) : Table.create(name);
    for (Object column : columns) {
      table.internalAddWithoutValidation((Column<?>) column);
    }
    return table;
  }
}
