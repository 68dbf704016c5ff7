package kindling.jupyter.diagnostics;

import kindling.jupyter.display.Picture;

/** The colours that the views of one profile share. */
final class Palette {
  /** The last two of a chart's colours are those of a failed task and a skipped stage. */
  private static final int STAGE_COLOURS = Picture.COLOURS.size() - 2;

  /** What sets an operator apart. */
  enum Mark {
    NONE("", "#66707c"),
    SHUFFLE("shuffle", "#c2620f"),
    CACHE("cache", "#1e8458"),
    FUNCTION("your function", "#8f4bb0");

    final String label;
    final String colour;

    Mark(String label, String colour) {
      this.label = label;
      this.colour = colour;
    }
  }

  private Palette() {}

  static String stage(int id) {
    return Picture.COLOURS.get(id % STAGE_COLOURS);
  }

  static Mark mark(String operator, boolean userCode) {
    if (userCode) {
      return Mark.FUNCTION;
    }
    if (operator.matches("InMemory.*|Scan In-memory.*")) {
      return Mark.CACHE;
    }
    return operator.equals("Exchange") ? Mark.SHUFFLE : Mark.NONE;
  }
}
