package kindling.jupyter.plots;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.reflect.TypeToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kindling.jupyter.display.Picture;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jetbrains.letsPlot.awt.plot.PlotSvgExport;
import org.jetbrains.letsPlot.commons.geometry.DoubleVector;

/**
 * The points of a chart, and how Lets-Plot is told to draw them.
 *
 * @param overTime whether x is milliseconds
 * @param legend the legend's title
 * @param note how the points differ from the data
 */
record Drawing(Kind kind, List<Point> points, boolean overTime, String legend, String note) {
  private static final DoubleVector SIZE = new DoubleVector(720, 380);
  private static final String NO_OUTLINE = "rgba(0,0,0,0)";
  private static final Pattern TAG = Pattern.compile("<[^>]*>");
  private static final Pattern SPARE_DIGITS = Pattern.compile("(?<=\\.\\d\\d)\\d++(?!E)");

  /** Numbers by value, before other text in the order of the alphabet. */
  static final Comparator<String> NATURAL =
      Comparator.comparingDouble((String text) -> NumberUtils.toDouble(text, Double.NaN))
          .thenComparing(Comparator.naturalOrder());

  enum Kind {
    LINE("Line chart"),
    SCATTER("Scatter plot"),
    BAR("Bar chart"),
    HISTOGRAM("Histogram");

    final String title;

    Kind(String title) {
      this.title = title;
    }
  }

  /** Its x is a Double or a String. */
  record Point(String series, Object x, double y) {}

  String svg(String title, String xLabel, String yLabel, boolean logY) {
    Stream<String> series = points.stream().map(Point::series).distinct();
    // Sorted values keep their colours from one chart to the next.
    List<String> names =
        (legend.isEmpty() ? series : series.sorted(NATURAL)).map(Drawing::literal).toList();
    boolean hasBars = kind == Kind.BAR || kind == Kind.HISTOGRAM;
    boolean hasLegend = !names.equals(List.of(""));
    String colour = hasBars ? "fill" : "color";
    Map<String, Object> xScale = new HashMap<>(Map.of("aesthetic", "x", "name", literal(xLabel)));
    if (points.get(0).x instanceof String) {
      xScale.put("discrete", true);
      xScale.put(
          "limits", points.stream().map(point -> literal((String) point.x)).distinct().toList());
    } else if (overTime) {
      xScale.put("datetime", true);
    }
    Map<String, Object> yScale = new HashMap<>(Map.of("aesthetic", "y", "name", literal(yLabel)));
    DoubleUnaryOperator height = y -> y;
    if (logY && hasBars) {
      height = powersOfTen(yScale);
    } else if (logY) {
      yScale.put("trans", "log10");
    }
    Map<String, Object> spec = theme();
    spec.put("data", data(names, height));
    spec.put("mapping", Map.of("x", "x", "y", "y", colour, "series", "group", "series"));
    spec.put("layers", layers(names.size()));
    Map<String, Object> colours =
        new HashMap<>(Map.of("aesthetic", colour, "name", literal(legend)));
    colours.put("limits", names);
    colours.put("values", Picture.COLOURS.subList(0, names.size()));
    if (!hasLegend) {
      colours.put("guide", "none");
    }
    spec.put("scales", List.of(xScale, yScale, colours));
    if (!title.isEmpty()) {
      spec.put("ggtitle", Map.of("text", literal(title)));
    }
    return compact(PlotSvgExport.INSTANCE.buildSvgImageFromRawSpecs(spec, SIZE, true));
  }

  /** On the library's logarithmic axis bars start at 1, so that a bar for 0.5 would hang down. */
  private DoubleUnaryOperator powersOfTen(Map<String, Object> scale) {
    DoubleSummaryStatistics powers =
        points.stream().filter(p -> p.y > 0).mapToDouble(p -> Math.log10(p.y)).summaryStatistics();
    int floor = (int) Math.ceil(powers.getMin()) - 1;
    List<Integer> steps =
        IntStream.rangeClosed(0, (int) Math.ceil(powers.getMax()) - floor).boxed().toList();
    scale.put("breaks", steps.stream().map(Integer::doubleValue).toList());
    scale.put(
        "labels",
        steps.stream()
            .map(step -> BigDecimal.ONE.movePointRight(floor + step).toPlainString())
            .toList());
    return y -> Math.log10(y) - floor;
  }

  private Map<String, List<?>> data(List<String> names, DoubleUnaryOperator height) {
    // The bars of a group stand in the order that their series first come up.
    List<Point> ordered =
        points.stream()
            .sorted(Comparator.comparingInt(p -> names.indexOf(literal(p.series))))
            .toList();
    List<Double> heights = new ArrayList<>();
    ordered.forEach(
        p -> heights.add(kind == Kind.HISTOGRAM && p.y == 0 ? null : height.applyAsDouble(p.y)));
    return Map.of(
        "series",
        ordered.stream().map(point -> literal(point.series)).toList(),
        "x",
        ordered.stream().map(p -> p.x instanceof String text ? literal(text) : p.x).toList(),
        "y",
        heights);
  }

  private List<Map<String, Object>> layers(int series) {
    Map<String, Object> dots = layer("point", "size", 2.5, "alpha", 0.65, "stroke", 0.0);
    Map<String, Object> line = layer("line", "size", 0.9);
    return switch (kind) {
      case SCATTER -> List.of(dots);
      // Without dots, a series of one point would not show.
      case LINE -> points.size() <= 20 * series ? List.of(line, dots) : List.of(line);
      case BAR -> List.of(layer("bar", "position", "dodge", "color", NO_OUTLINE, "width", 0.8));
      case HISTOGRAM ->
          List.of(
              layer(
                  "bar",
                  "position",
                  "identity",
                  "color",
                  NO_OUTLINE,
                  "width",
                  0.96,
                  "alpha",
                  series > 1 ? 0.6 : 1.0));
    };
  }

  /** The library must draw the points as they are, and neither count nor thin them. */
  private static Map<String, Object> layer(String shape, Object... options) {
    Map<String, Object> layer =
        new HashMap<>(Map.of("geom", shape, "stat", "identity", "sampling", "none"));
    for (int i = 0; i < options.length; i += 2) {
      layer.put((String) options[i], options[i + 1]);
    }
    return layer;
  }

  /** Lets-Plot reads what follows a backslash and a bracket as a formula. */
  private static String literal(String text) {
    return text.replace("\\(", "\\\u200B(");
  }

  /** Coordinates come with 14 decimals, which would double the size of the notebook. */
  private static String compact(String svg) {
    return TAG.matcher(svg)
        .replaceAll(
            tag -> Matcher.quoteReplacement(SPARE_DIGITS.matcher(tag.group()).replaceAll("")))
        .replaceAll(">\\s+<", "><");
  }

  private static Map<String, Object> theme() {
    try {
      String json = IOUtils.resourceToString("/kindling/jupyter/plots/chart.json", UTF_8);
      return new Gson().fromJson(json, new TypeToken<HashMap<String, Object>>() {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
