package kindling.jupyter.protocol;

import io.github.spencerpark.jupyter.kernel.ReplacementOptions;
import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import org.jspecify.annotations.Nullable;

/** The language, as the protocol sees it. Offsets count UTF-16 units. */
public interface Interpreter {
  /** Whether code can run as it stands. */
  enum Completeness {
    COMPLETE,
    INCOMPLETE,
    INVALID
  }

  /** Runs the cell that errors will call {@code name}, and returns its result if it has one. */
  @Nullable DisplayData execute(String name, String code) throws CellFailure;

  /** What could replace the text before the cursor. */
  ReplacementOptions complete(String code, int cursor);

  /** Documentation of what is at the cursor. */
  @Nullable DisplayData inspect(String code, int cursor);

  /** Whether a console should run the code or ask for another line. */
  Completeness completeness(String code);

  /** Stops the running cell, if there is one. Called from another thread. */
  void interrupt();
}
