package kindling.repl;

import kindling.repl.runtime.Names;
import org.jspecify.annotations.Nullable;

/**
 * The cell and line of a stack frame. Linked classes carry their cell as their file name, so this
 * works for frames from executors too.
 *
 * @param method the user's name for the code; empty for a cell's own statements and lambdas
 */
public record CellLine(String cell, int line, String method) {
  // Overloads from several cells share a class, which has one file name. It lists the cells, and
  // each cell has its own range of line numbers.
  static final String SEPARATOR = "+";
  private static final int LINES_A_CELL = 5000;

  static int encode(int cellIndex, int line) {
    return Math.min(cellIndex * LINES_A_CELL + line, 0xFFFF);
  }

  /** Which of its class's cells an encoded line is in. */
  static int cellIndex(int encoded, int cells) {
    return Math.min(encoded / LINES_A_CELL, cells - 1);
  }

  /** An encoded line as its cell numbers it. */
  static int line(int encoded, int cells) {
    return encoded - cellIndex(encoded, cells) * LINES_A_CELL;
  }

  /** Null unless the frame is a line of a cell. */
  public static @Nullable CellLine of(StackTraceElement frame) {
    String file = frame.getFileName();
    if (!Names.isNotebook(frame.getClassName()) || file == null || frame.getLineNumber() < 1) {
      return null;
    }
    String[] cells = file.split("\\" + SEPARATOR, -1);
    int encoded = frame.getLineNumber();
    return new CellLine(
        cells[cellIndex(encoded, cells.length)], line(encoded, cells.length), method(frame));
  }

  private static String method(StackTraceElement frame) {
    String type = Names.asWritten(frame.getClassName()).replace('$', '.');
    String name = frame.getMethodName();
    if (name.startsWith("do_it$") || name.startsWith("lambda$")) {
      return "";
    }
    if (name.equals("new$") || name.equals("<init>")) {
      return "new " + type;
    }
    boolean named = type.matches("[\\p{L}_][\\w.]*");
    return (named ? type + "." : "") + name.replace("$", "");
  }
}
