package kindling.frames.table;

import java.util.Objects;
import tech.tablesaw.api.ColumnType;

/**
 * Tablesaw's column types and their interface initialise each other, so two threads that start from
 * different ends wait for each other for ever. Every way into this module comes here first, and the
 * JVM lets only one thread run the initialiser.
 */
public final class TablesawSetup {
  static {
    Objects.requireNonNull(ColumnType.values());
    Objects.requireNonNull(ObjectColumnType.INSTANCE);
  }

  private TablesawSetup() {}

  /** Returns once the column types are initialised. */
  public static void ensure() {}
}
