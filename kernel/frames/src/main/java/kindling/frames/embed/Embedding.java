package kindling.frames.embed;

import java.util.Objects;
import kindling.frames.Frame;
import kindling.frames.spark.CacheToRowsExec;
import kindling.frames.table.Columns;
import kindling.frames.table.TablesawSetup;
import org.apache.spark.sql.SparkSessionExtensions;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.runtime.BoxedUnit;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** The few things that a host, such as the notebook kernel, needs besides the public API. */
public final class Embedding {
  private Embedding() {}

  /**
   * Initialises Tablesaw's column types in the one order that cannot deadlock. Call it before
   * users' code can touch Tablesaw from several threads: {@code Embedding.initialise()}.
   */
  public static void initialise() {
    TablesawSetup.ensure();
  }

  /**
   * Pays for the class path scan that Tablesaw's first table sets off, so that no user waits for
   * it: {@code executor.execute(Embedding::warmUp)}. It needs no Spark session.
   */
  public static void warmUp() {
    initialise();
    Objects.requireNonNull(Frame.oneRow("id", 1L, "value", 1.0, "name", "a").copy());
  }

  /**
   * Makes all of a session's queries read the cache column by column, as frames do: {@code
   * builder.withExtensions(Embedding.extensions())}.
   */
  public static Function1<SparkSessionExtensions, BoxedUnit> extensions() {
    return CacheToRowsExec::inject;
  }

  /**
   * Gives a serialisable stand-in for a Tablesaw table or column, and any other value unchanged:
   * {@code out.writeObject(Embedding.portable(table))}. Reading the stand-in gives an exact,
   * independent copy of the same class.
   */
  public static Object portable(Object value) {
    if (value instanceof Table table) {
      return new PortableTable(table);
    }
    return value instanceof Column<?> column ? new PortableColumn(column) : value;
  }

  /** The exact value of a cell, or null if it is missing: {@code Embedding.cell(table, 0, 2)}. */
  public static @Nullable Object cell(Table table, int row, int column) {
    return Columns.value(table.column(column), row);
  }

  /** A column's type as Spark writes it, such as "bigint": {@code Embedding.typeName(table, 2)}. */
  public static String typeName(Table table, int column) {
    return Columns.typeName(table.column(column));
  }
}
