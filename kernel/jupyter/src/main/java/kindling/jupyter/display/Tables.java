package kindling.jupyter.display;

import static kindling.frames.vector.Words.count;

import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import kindling.frames.embed.Embedding;
import kindling.jupyter.display.Grid.Cell;
import kindling.jupyter.display.Grid.Heading;
import kindling.jupyter.spark.SessionInternals;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/** The top left corner of a Dataset or a table. */
final class Tables {
  private static final int ROWS = 20;
  private static final int COLUMNS = 50;
  private static final String NUMERIC =
      "(?i)(tiny|small|big)?int|integer|short|long|float|double|decimal.*";

  private Tables() {}

  /** Fetches only the rows and columns shown, already as text. */
  static Grid of(Dataset<?> data) {
    StructField[] fields = data.schema().fields();
    List<Heading> headings =
        first(COLUMNS, fields.length)
            .mapToObj(c -> heading(fields[c].name(), fields[c].dataType().simpleString()))
            .toList();
    if (data.isStreaming()) {
      return new Grid(headings, List.of(), "a stream; " + columns(fields.length));
    }
    List<List<@Nullable String>> rows =
        SessionInternals.firstAsText(data, ROWS, headings.size(), Grid.CELL_WIDTH + 1);
    String size = rows.size() == ROWS ? "first " + count(ROWS, "row") : count(rows.size(), "row");
    return grid(
        headings, rows.size(), (r, c) -> rows.get(r).get(c), size + ", " + columns(fields.length));
  }

  static Grid of(Table table) {
    List<Heading> headings =
        first(COLUMNS, table.columnCount())
            .mapToObj(c -> heading(table.column(c).name(), Embedding.typeName(table, c)))
            .toList();
    String size = count(table.rowCount(), "row");
    return grid(
        headings,
        table.rowCount(),
        (r, c) -> {
          Object value = Embedding.cell(table, r, c);
          if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
          }
          return value instanceof byte[] bytes
              ? HexFormat.of().withUpperCase().formatHex(bytes)
              : value == null ? null : Values.text(value);
        },
        (table.rowCount() > ROWS ? "first " + ROWS + " of " + size : size)
            + ", "
            + columns(table.columnCount()));
  }

  private static Grid grid(
      List<Heading> headings,
      int rows,
      BiFunction<Integer, Integer, @Nullable String> text,
      String footer) {
    List<List<Cell>> cells =
        first(ROWS, rows)
            .mapToObj(
                r ->
                    IntStream.range(0, headings.size())
                        .mapToObj(c -> Cell.of(text.apply(r, c), headings.get(c).numeric()))
                        .toList())
            .toList();
    return new Grid(headings, cells, footer);
  }

  private static Heading heading(String name, String type) {
    return new Heading(name, Cell.of(type, false).text(), type.matches(NUMERIC));
  }

  private static IntStream first(int limit, int available) {
    return IntStream.range(0, Math.min(limit, available));
  }

  private static String columns(int all) {
    return (all > COLUMNS ? "first " + COLUMNS + " of " : "") + count(all, "column");
  }
}
