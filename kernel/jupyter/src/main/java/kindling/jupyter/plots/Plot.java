package kindling.jupyter.plots;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import kindling.frames.Frames;
import kindling.jupyter.errors.Spelling;
import kindling.jupyter.errors.UserError;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/** Data that waits to be told which chart to become: {@code plot(f).line("day", "free_gb")}. */
public final class Plot {
  private static final int DEFAULT_BINS = 30;
  private static final int MOST_BINS = 500;
  private static final int SMALL_TABLE_ROWS = 200_000;

  private final List<String> names;
  private final Function<List<String>, Dataset<Row>> select;
  private final @Nullable String by;

  private Plot(
      List<String> names, Function<List<String>, Dataset<Row>> select, @Nullable String by) {
    this.names = names;
    this.select = select;
    this.by = by;
  }

  /** What {@code plot(df)} calls. */
  public static Plot of(Dataset<?> data) {
    return new Plot(List.of(data.columns()), columns -> data.toDF(), null);
  }

  /** What {@code plot(frame)} calls. */
  public static Plot of(Table table) {
    return new Plot(
        table.columnNames(),
        columns -> {
          Dataset<Row> rows = Frames.toSpark(table.selectColumns(columns.toArray(String[]::new)));
          // One partition needs no shuffle.
          return table.rowCount() <= SMALL_TABLE_ROWS ? rows.coalesce(1) : rows;
        },
        null);
  }

  /** Draws a series for each value of a column: {@code plot(f).by("disk").line("day", "gb")}. */
  public Plot by(String column) {
    return new Plot(names, select, find(column));
  }

  /** A line for each y column, in the order of x: {@code plot(f).line("day", "free_gb")}. */
  public Chart line(String x, String y, String... moreY) {
    return values(x, y, moreY).line();
  }

  /** A dot for each row: {@code plot(trips).scatter("distance", "fare")}. */
  public Chart scatter(String x, String y, String... moreY) {
    return values(x, y, moreY).scatter();
  }

  /**
   * A bar for each value of x, which sums its rows. Several y columns give groups of bars: {@code
   * plot(f).bar("month", "income", "costs")}.
   */
  public Chart bar(String x, String y, String... moreY) {
    return values(x, y, moreY).bars();
  }

  /** A bar for each value of x, which counts its rows: {@code plot(trips).bar("payment_type")}. */
  public Chart bar(String x) {
    return series(x, List.of()).bars();
  }

  /** How a column's values are spread, in up to 30 bins: {@code plot(trips).hist("fare")}. */
  public Chart hist(String column) {
    return hist(column, DEFAULT_BINS);
  }

  /** The same with a number of bins: {@code plot(trips).hist("fare", 50)}. */
  public Chart hist(String column, int bins) {
    if (bins < 1 || bins > MOST_BINS) {
      throw new UserError("A histogram has 1 to %d bins, not %d.".formatted(MOST_BINS, bins));
    }
    return series(column, List.of()).histogram(bins);
  }

  private Reduction values(String x, String y, String... moreY) {
    List<String> ys = new ArrayList<>(List.of(moreY));
    ys.add(0, y);
    return series(x, ys);
  }

  private Reduction series(String xName, List<String> yNames) {
    String x = find(xName);
    List<String> ys = yNames.stream().map(this::find).distinct().toList();
    List<String> used = new ArrayList<>(ys);
    used.add(x);
    if (by != null) {
      used.add(by);
    }
    return new Reduction(new Series(select.apply(used.stream().distinct().toList()), x, ys, by));
  }

  /** Spark and Tablesaw both ignore the case of a name. */
  private String find(String column) {
    return names.stream()
        .filter(column::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                new UserError(
                    "There is no column \"%s\" to plot.%s"
                        .formatted(
                            column,
                            Spelling.nearest(column, names)
                                .map(" Did you mean \"%s\"?"::formatted)
                                .orElse(""))));
  }

  @Override
  public String toString() {
    return "Choose a chart: .line(x, y), .scatter(x, y), .bar(x, y) or .hist(column)";
  }
}
