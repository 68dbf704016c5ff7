package kindling.jupyter.display;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Rows of text under headings, ready to show as HTML and as plain text. */
public record Grid(List<Heading> headings, List<List<Cell>> rows, String footer)
    implements Displayable {
  /** The most characters shown of one value. */
  static final int CELL_WIDTH = 100;

  /** A column's name, its type or nothing, and whether its values line up on the right. */
  public record Heading(String name, String type, boolean numeric) {}

  /** One value. */
  public record Cell(String text, boolean missing, boolean numeric) {
    /** Null is shown as missing, and apart from the text "NULL". */
    public static Cell of(@Nullable String text, boolean numeric) {
      if (text == null) {
        return new Cell("NULL", true, numeric);
      }
      String oneLine = text.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t");
      boolean isLong = oneLine.codePointCount(0, oneLine.length()) > CELL_WIDTH;
      String shown =
          isLong
              ? oneLine.substring(0, oneLine.offsetByCodePoints(0, CELL_WIDTH - 1)) + "…"
              : oneLine;
      return new Cell(shown, false, numeric);
    }
  }

  /** A grid of plain text columns. */
  public static Grid of(List<String> names, List<List<String>> rows) {
    return new Grid(
        names.stream().map(name -> new Heading(name, "", false)).toList(),
        rows.stream().map(row -> row.stream().map(text -> Cell.of(text, false)).toList()).toList(),
        "");
  }

  @Override
  public DisplayData display() {
    return Values.both(text(), html());
  }

  /** The HTML form. */
  public String html() {
    return Templates.render(
        "display/grid.html", Map.of("headings", headings, "rows", rows, "footer", footer));
  }

  /** The plain form. */
  public String text() {
    List<List<Cell>> lines = new ArrayList<>();
    lines.add(headings.stream().map(h -> Cell.of(h.name, h.numeric)).toList());
    lines.addAll(rows);
    int[] widths =
        IntStream.range(0, headings.size())
            .map(c -> lines.stream().mapToInt(line -> line.get(c).text.length()).max().orElse(0))
            .toArray();
    List<String> text = new ArrayList<>(lines.stream().map(line -> line(line, widths)).toList());
    text.add(1, IntStream.of(widths).mapToObj("-"::repeat).collect(Collectors.joining("  ")));
    text.add(footer);
    return String.join("\n", text).stripTrailing();
  }

  private static String line(List<Cell> cells, int[] widths) {
    return IntStream.range(0, widths.length)
        .mapToObj(
            c ->
                cells.get(c).numeric
                    ? StringUtils.leftPad(cells.get(c).text, widths[c])
                    : StringUtils.rightPad(cells.get(c).text, widths[c]))
        .collect(Collectors.joining("  "))
        .stripTrailing();
  }
}
