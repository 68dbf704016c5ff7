package kindling.jupyter.plots;

import static org.apache.spark.sql.functions.abs;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.collect_list;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.floor;
import static org.apache.spark.sql.functions.least;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.slice;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import kindling.frames.vector.Words;
import kindling.jupyter.display.Picture;
import kindling.jupyter.errors.UserError;
import kindling.jupyter.plots.Drawing.Kind;
import kindling.jupyter.plots.Drawing.Point;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Brings data of any size down to the points of one chart, and notes what that changed. */
final class Reduction {
  private static final int MOST_POINTS = 2_000;
  private static final int LINE_STEPS = 300;
  private static final int MOST_CATEGORIES = 40;
  private static final int MOST_SERIES = Picture.COLOURS.size();
  private static final Column KNOWN = col("x").isNotNull().and(col("y").isNotNull());

  private final Series series;
  private final List<String> notes = new ArrayList<>();

  private record Extent(long count, double low, double high) {}

  Reduction(Series series) {
    this.series = series;
  }

  Chart line() {
    if (!series.isNumber() && !series.isTime()) {
      return chart(Kind.LINE, categories());
    }
    Dataset<Row> all = series.along();
    Extent extent = measure(all);
    if (extent.count <= MOST_POINTS) {
      return chart(Kind.LINE, points(all.filter(KNOWN).collectAsList().stream()));
    }
    notes.add(
        String.format(
            Locale.ROOT,
            "%s, drawn as the lowest and highest in each of %d steps.",
            Words.count(extent.count, "point"),
            LINE_STEPS));
    Column point = struct("y", "x", "series", "place");
    Column step = bin(extent.low, (extent.high - extent.low) / LINE_STEPS, LINE_STEPS);
    List<Row> steps =
        all.filter(KNOWN)
            .groupBy(col("series"), step)
            .agg(min(point), max(point))
            .takeAsList(MOST_SERIES * LINE_STEPS + 1);
    Stream<Row> extremes =
        steps.stream().flatMap(row -> Stream.of(row.getStruct(2), row.getStruct(3)));
    return chart(Kind.LINE, points(extremes.distinct()));
  }

  Chart scatter() {
    Dataset<Row> all = series.isNumber() || series.isTime() ? series.along() : series.across();
    long count = measure(all).count;
    if (count > MOST_POINTS) {
      notes.add(
          String.format(Locale.ROOT, "A random sample of %,d of %,d points.", MOST_POINTS, count));
    }
    List<Point> sample =
        points(all.filter(KNOWN).orderBy(xxhash64(col("place"))).takeAsList(MOST_POINTS).stream());
    if (sample.stream().map(Point::x).filter(String.class::isInstance).distinct().count()
        > MOST_CATEGORIES) {
      throw new UserError(
          "\"%s\" has over %d different texts, too many for an axis. Cast it to a number or a time."
              .formatted(series.x(), MOST_CATEGORIES));
    }
    return chart(Kind.SCATTER, sample);
  }

  Chart bars() {
    return chart(Kind.BAR, categories());
  }

  /** Sums each series for each value of x. */
  private List<Point> categories() {
    Dataset<Row> all = series.across();
    long count = measure(all).count;
    Dataset<Row> sums =
        all.filter(KNOWN).groupBy("series", "x").agg(sum("y").as("y"), min("place").as("place"));
    List<Row> largest =
        sums.groupBy("x")
            .agg(
                slice(collect_list(struct("series", "x", "y", "place")), 1, MOST_SERIES + 1),
                sum(abs(col("y"))).as("size"),
                min("place").as("first"))
            .orderBy(col("size").desc(), col("first"))
            .takeAsList(MOST_CATEGORIES + 1);
    List<Point> points =
        points(
            largest.stream().limit(MOST_CATEGORIES).flatMap(row -> row.<Row>getList(1).stream()));
    boolean isCut = largest.size() > MOST_CATEGORIES;
    if (isCut) {
      notes.add(
          "%s has over %2$d values; these are the %2$d with the largest totals."
              .formatted(series.x(), MOST_CATEGORIES));
    }
    if (!isCut && points.size() == count) {
      return points;
    }
    if (!series.ys().isEmpty()) {
      notes.add("Rows with the same %s are summed.".formatted(series.x()));
    }
    // Where a value first came up says nothing once rows are summed.
    return series.isNumber() || series.isTime()
        ? points.stream()
            .sorted(Comparator.comparing(p -> (String) p.x(), Drawing.NATURAL))
            .toList()
        : points;
  }

  Chart histogram(int mostBins) {
    Dataset<Row> all = series.along();
    Extent extent = measure(all);
    double range = extent.high - extent.low;
    // Bins that hold different numbers of whole values would draw a comb.
    double step = Math.max(series.step(), range == 0 ? 1 : 0);
    double low = extent.low - step / 2;
    double width = step > 0 ? step * Math.ceil((range / step + 1) / mostBins) : range / mostBins;
    int bins = step > 0 ? (int) Math.ceil((range + step) / width) : mostBins;
    List<Row> counts =
        all.filter(KNOWN)
            .groupBy(col("series"), bin(low, width, bins))
            .agg(count("*"), min("place"))
            .takeAsList(MOST_SERIES * bins + 1);
    Map<String, double[]> heights = new LinkedHashMap<>();
    counts.stream()
        .sorted(Comparator.comparingLong(row -> row.getLong(3)))
        .forEach(
            row ->
                heights.computeIfAbsent(row.getString(0), name -> new double[bins])[row.getInt(1)] =
                    (double) row.getLong(2));
    List<Point> points = new ArrayList<>();
    heights.forEach(
        (name, rows) -> {
          for (int bin = 0; bin < bins; bin++) {
            points.add(new Point(name, low + (bin + 0.5) * width, rows[bin]));
          }
        });
    notes.add("%s in %s.".formatted(Words.count(extent.count, "value"), Words.count(bins, "bin")));
    return chart(Kind.HISTOGRAM, points);
  }

  private static Column bin(double low, double width, int bins) {
    Column index = floor(col("x").minus(low).divide(width > 0 ? width : 1));
    return least(index, lit(bins - 1)).cast("int");
  }

  private Extent measure(Dataset<Row> all) {
    Column x = when(KNOWN, col("x"));
    Row found = all.agg(count("*"), count(x), min(x), max(x)).first();
    long known = found.getLong(1);
    if (known == 0) {
      throw new UserError(
          found.getLong(0) == 0
              ? "There are no rows to plot."
              : "There is nothing to plot: every row has a null, NaN or infinite value.");
    }
    if (known < found.getLong(0)) {
      notes.add(
          "Left out as null, NaN or infinite: %s."
              .formatted(Words.count(found.getLong(0) - known, "value")));
    }
    return found.get(2) instanceof Double low
        ? new Extent(known, low, found.getDouble(3))
        : new Extent(known, 0, 0);
  }

  /** In the data's own order, which is then that of the legend and of an axis of text. */
  private static List<Point> points(Stream<Row> rows) {
    return rows.sorted(Comparator.comparingLong(row -> row.<Long>getAs("place")))
        .map(row -> new Point(row.getAs("series"), row.getAs("x"), row.<Double>getAs("y")))
        .toList();
  }

  private Chart chart(Kind kind, List<Point> points) {
    if (points.stream().map(Point::series).distinct().count() > MOST_SERIES) {
      throw new UserError(
          "The chart would have over %d series, too many to tell apart. Filter the data first."
              .formatted(MOST_SERIES));
    }
    String legend = series.by() == null ? "" : series.by();
    Drawing drawing =
        new Drawing(
            kind, points, series.isTime() && kind != Kind.BAR, legend, String.join(" ", notes));
    return new Chart(drawing, "", series.x(), series.yLabel(), false);
  }
}
