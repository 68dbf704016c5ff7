package kindling.jupyter.diagnostics;

import java.util.List;

/** The colours that the views of one profile share. */
final class Palette {
  /** None is the colour of a mark, a failed task or a skipped stage. */
  private static final List<String> STAGES =
      List.of("#3b82d6", "#b8951f", "#22a7b8", "#e0699c", "#7f9131", "#6a6fe0", "#a9714b");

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
    return STAGES.get(id % STAGES.size());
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
