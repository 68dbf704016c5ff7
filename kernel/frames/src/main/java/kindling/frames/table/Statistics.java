package kindling.frames.table;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import kindling.frames.Frame;
import kindling.frames.FrameException;
import kindling.frames.ObjectColumn;
import kindling.frames.vector.Casts;
import kindling.frames.vector.Words;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.aggregate.AggregateFunction;
import tech.tablesaw.aggregate.AggregateFunctions;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.NumericColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;
import tech.tablesaw.table.TableSliceGroup;

/** Applies Tablesaw's aggregate functions, mending those whose answers differ from pandas'. */
public final class Statistics {
  /** Each takes the values that are not missing, of which there is at least one. */
  private static final Map<AggregateFunction<?, ?>, ToDoubleFunction<double[]>> MENDED =
      Map.ofEntries(
          Map.entry(AggregateFunctions.mean, Statistics::mean),
          Map.entry(AggregateFunctions.variance, Statistics::variance),
          Map.entry(AggregateFunctions.stdDev, values -> Math.sqrt(variance(values))),
          Map.entry(AggregateFunctions.first, values -> values[0]),
          Map.entry(AggregateFunctions.last, values -> values[values.length - 1]),
          Map.entry(AggregateFunctions.min, StatUtils::min),
          Map.entry(AggregateFunctions.max, StatUtils::max),
          Map.entry(AggregateFunctions.quartile1, percentile(25)),
          Map.entry(AggregateFunctions.median, percentile(50)),
          Map.entry(AggregateFunctions.quartile3, percentile(75)),
          Map.entry(AggregateFunctions.percentile90, percentile(90)),
          Map.entry(AggregateFunctions.percentile95, percentile(95)),
          Map.entry(AggregateFunctions.percentile99, percentile(99)));

  /**
   * The functions whose answer for whole numbers is a whole number, which a double may not hold.
   */
  private static final Set<AggregateFunction<?, ?>> WHOLE =
      Set.of(
          AggregateFunctions.sum,
          AggregateFunctions.min,
          AggregateFunctions.max,
          AggregateFunctions.first,
          AggregateFunctions.last,
          AggregateFunctions.range,
          AggregateFunctions.change);

  private static final List<String> DESCRIPTION =
      List.of("count", "mean", "std", "min", "25%", "50%", "75%", "max");

  private static final List<AggregateFunction<?, ?>> DESCRIBING =
      List.of(
          AggregateFunctions.mean,
          AggregateFunctions.stdDev,
          AggregateFunctions.min,
          AggregateFunctions.quartile1,
          AggregateFunctions.median,
          AggregateFunctions.quartile3,
          AggregateFunctions.max);

  private Statistics() {}

  /** Summarises each group of a column's rows. */
  static Column<?> summarise(Column<?> column, int[][] groups, AggregateFunction<?, ?> function) {
    String name = TableSliceGroup.aggregateColumnName(column.name(), function.functionName());
    Column<?> results = function.returnType().create(name);
    for (int[] rows : groups) {
      Object result = apply(function, Columns.take(column, rows));
      if (result == null) {
        results.appendMissing();
      } else if (results instanceof DoubleColumn doubles) {
        doubles.append(((Number) result).doubleValue());
      } else {
        results.appendObj(result);
      }
    }
    return results;
  }

  /** Describes the number columns as pandas does, or all columns if none holds numbers. */
  public static Frame describe(Table table) {
    Frame numbers = Frame.create(table.name(), StringColumn.create("summary", DESCRIPTION));
    for (Column<?> column : table.columns()) {
      if (Columns.knownType(column).orElse(null)
          instanceof org.apache.spark.sql.types.NumericType) {
        double[] values = present(column);
        DoubleColumn description =
            DoubleColumn.create(column.name()).append((double) values.length);
        DESCRIBING.forEach(function -> description.append(mended(function, values)));
        Tables.addUnderFreeName(numbers, description);
      }
    }
    return numbers.columnCount() > 1 ? numbers : describeCategories(table);
  }

  /**
   * Counts each combination of values, most frequent first, leaving out those with a null or NaN.
   */
  public static Frame valueCounts(List<Column<?>> columns, int rows) {
    int[][] groups = byFrequency(Keys.of(columns, rows));
    long[] counts = Arrays.stream(groups).mapToLong(group -> group.length).toArray();
    return Tables.addUnderFreeName(
        Aggregation.keysOf(columns, groups), LongColumn.create("count", counts));
  }

  /** Tablesaw's summary of each column side by side, with its measures matched up by name. */
  public static Frame summary(Table table) {
    List<Table> summaries = table.columns().stream().map(Statistics::summary).toList();
    List<String> measures =
        summaries.stream().flatMap(one -> measures(one).stream()).distinct().toList();
    Frame all = Frame.create(table.name(), StringColumn.create("Summary", measures));
    for (int i = 0; i < summaries.size(); i++) {
      Table one = summaries.get(i);
      int[] rows = measures.stream().mapToInt(measures(one)::indexOf).toArray();
      Tables.addUnderFreeName(all, Columns.take(one.column(1), rows, table.column(i).name()));
    }
    return all;
  }

  private static List<String> measures(Table summary) {
    return summary.column(0).asStringColumn().asList();
  }

  private static Table summary(Column<?> column) {
    // A copy has storage that still works with more than 65,535 distinct strings.
    return column.isEmpty()
        ? ObjectColumn.create(column.name(), List.of()).summary()
        : Columns.copy(column).summary();
  }

  private static Frame describeCategories(Table table) {
    Frame all =
        Frame.create(
            table.name(), StringColumn.create("summary", "count", "unique", "top", "freq"));
    for (Column<?> column : table.columns()) {
      int[][] groups = byFrequency(Keys.of(List.of(column), table.rowCount()));
      boolean any = groups.length > 0;
      Tables.addUnderFreeName(
          all,
          StringColumn.create(
              column.name(),
              String.valueOf(Arrays.stream(groups).mapToInt(group -> group.length).sum()),
              String.valueOf(groups.length),
              any ? Words.text(Columns.value(column, groups[0][0])) : "",
              any ? String.valueOf(groups[0].length) : ""));
    }
    return all;
  }

  private static int[][] byFrequency(Keys keys) {
    return Arrays.stream(keys.groups().rows())
        .filter(group -> !keys.isMissing(group[0]))
        .sorted(Comparator.comparingInt(group -> -group.length))
        .toArray(int[][]::new);
  }

  @SuppressWarnings("unchecked") // The caller has asked isCompatibleColumn.
  private static @Nullable Object apply(AggregateFunction<?, ?> function, Column<?> column) {
    if (column instanceof LongColumn || column instanceof IntColumn) {
      requireExact(function, column);
    }
    if (MENDED.containsKey(function)) {
      return mended(function, present(column));
    }
    return ((AggregateFunction<Column<?>, ?>) function).summarize(column);
  }

  private static void requireExact(AggregateFunction<?, ?> function, Column<?> column) {
    if (WHOLE.contains(function)) {
      var sizes = Arrays.stream(present(column)).map(Math::abs);
      double reach = function.equals(AggregateFunctions.sum) ? sizes.sum() : sizes.max().orElse(0);
      if (reach >= (double) Casts.EXACT_IN_DOUBLE) {
        throw new FrameException(
            String.format(
                "%s of %s would be rounded: Tablesaw summarises in doubles, which hold whole numbers"
                    + " exactly only below 2^53. Aggregate it in Spark, or use asDoubleColumn() to"
                    + " accept the rounding.",
                function.functionName(), column.name()));
      }
    }
  }

  private static double mended(AggregateFunction<?, ?> function, double[] values) {
    return values.length == 0
        ? Double.NaN
        : Objects.requireNonNull(MENDED.get(function)).applyAsDouble(values);
  }

  private static double[] present(Column<?> column) {
    double[] values = new double[column.size()];
    int count = 0;
    for (int row = 0; row < values.length; row++) {
      if (!column.isMissing(row)) {
        values[count++] =
            column instanceof NumericColumn<?> numbers
                ? numbers.getDouble(row)
                : ((Number) column.get(row)).doubleValue();
      }
    }
    return count == values.length ? values : Arrays.copyOf(values, count);
  }

  private static double mean(double[] values) {
    // The library's second, correcting pass turns an infinite mean into NaN.
    double sum = StatUtils.sum(values);
    return Double.isFinite(sum) ? StatUtils.mean(values) : sum;
  }

  private static double variance(double[] values) {
    return values.length < 2 ? Double.NaN : StatUtils.variance(values);
  }

  private static ToDoubleFunction<double[]> percentile(double percent) {
    return values ->
        new Percentile(percent).withEstimationType(Percentile.EstimationType.R_7).evaluate(values);
  }
}
