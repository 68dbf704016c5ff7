package kindling.frames.table;

import kindling.frames.ObjectColumn;
import kindling.frames.vector.Vec;

/** An object column whose values came from Spark. */
final class SparkColumn<T> extends ObjectColumn<T> {
  final Cells<T> cells;

  SparkColumn(String name, Vec values) {
    this(name, new Cells<>(values));
  }

  private SparkColumn(String name, Cells<T> cells) {
    super(name, cells);
    this.cells = cells;
  }
}
