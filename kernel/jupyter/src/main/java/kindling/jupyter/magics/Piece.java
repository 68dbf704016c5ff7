package kindling.jupyter.magics;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kindling.repl.JavaText;
import kindling.repl.Source;

/**
 * One magic of a cell, or the Java between two.
 *
 * @param magic its name with the per cent signs; empty for Java
 * @param arguments the rest of the magic's line
 * @param body the lines below a magic that heads the cell; else the same as the arguments
 * @param headsCell whether it is a cell magic in its place at the top
 */
record Piece(String magic, Source arguments, Source body, boolean headsCell) {
  private static final Pattern CELL_MAGIC = Pattern.compile("\\s*(%%\\w*)([^\\n]*)\\n?");
  private static final Pattern LINE_MAGIC = Pattern.compile("(?md)^[ \\t]*(%%?[A-Za-z]\\w*)(.*)$");

  /** Cuts a cell up. Names that are not {@code known} count too where they cannot be Java. */
  static List<Piece> of(Source cell, Collection<String> known) {
    String text = cell.text();
    String masked = JavaText.mask(text);
    Matcher whole = CELL_MAGIC.matcher(masked);
    if (whole.lookingAt()) {
      Source arguments = cell.part(whole.start(2), whole.end(2));
      return List.of(
          new Piece(whole.group(1), arguments, cell.part(whole.end(), text.length()), true));
    }

    List<Piece> pieces = new ArrayList<>();
    Source rest = cell;
    for (Matcher line = LINE_MAGIC.matcher(masked); line.find(); ) {
      // In the middle of an expression, the sign is Java's remainder.
      boolean startsStatement = masked.substring(0, line.start()).strip().matches("(?s)|.*[;}]");
      if (startsStatement
          || (known.contains(line.group(1)) && line.group(2).matches("(?d)|\\s.*"))) {
        addJava(rest.part(0, line.start(1)), pieces);
        Source arguments = rest.part(line.start(2), line.end());
        pieces.add(new Piece(line.group(1), arguments, arguments, false));
        // Arguments are not Java: the pattern lib/*.jar opens no comment.
        rest = rest.part(line.end(), masked.length());
        masked = JavaText.mask(rest.text());
        line.reset(masked);
      }
    }
    addJava(rest, pieces);
    return pieces;
  }

  private static void addJava(Source code, List<Piece> pieces) {
    if (!JavaText.mask(code.text()).isBlank()) {
      pieces.add(new Piece("", code, code, false));
    }
  }
}
