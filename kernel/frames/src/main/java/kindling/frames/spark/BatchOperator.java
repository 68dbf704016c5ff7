package kindling.frames.spark;

import java.io.Serializable;
import java.util.Iterator;
import kindling.frames.vector.Batch;

/** The work of one plan node: it turns the batches of a partition into other batches. */
interface BatchOperator extends Serializable {
  /**
   * What {@code explain()} calls the node. Generated variables start with it, so it is one plain
   * word.
   */
  String name();

  /** Runs once for each task. The operator owns the batches that it is given. */
  Iterator<Batch> run(Iterator<Batch> input);

  /** How many of the leading input columns also lead the output. */
  default int carriedColumns() {
    return 0;
  }

  /** How many of the leading input columns the rows must be clustered and sorted by. */
  default int keyColumns() {
    return 0;
  }

  /** Whether input batches must have the session's batch size, because a user's code sees them. */
  default boolean showsBatches() {
    return false;
  }
}
