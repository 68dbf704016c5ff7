package kindling.repl;

/**
 * A stretch of a cell's text.
 *
 * @param cell the cell's name in errors and stack traces, such as {@code In[3]}
 * @param whole all of the cell, so that lines count from its top
 */
public record Source(String cell, String whole, int start, int end) {
  /** A whole cell. */
  public static Source of(String cell, String text) {
    return new Source(cell, text, 0, text.length());
  }

  /** The stretch's text. */
  public String text() {
    return whole.substring(start, end);
  }

  /** A part of this stretch, by offsets into it. */
  public Source part(int from, int to) {
    return new Source(cell, whole, start + from, start + to);
  }

  /** The cell's line, from 1, that holds an offset into this stretch. */
  public int line(int offset) {
    return 1 + (int) whole.chars().limit(absolute(offset)).filter(c -> c == '\n').count();
  }

  /** The column, from 0, of an offset into this stretch. */
  public int column(int offset) {
    return absolute(offset) - (whole.lastIndexOf('\n', absolute(offset) - 1) + 1);
  }

  private int absolute(int offset) {
    return Math.max(start, Math.min(start + offset, end));
  }
}
