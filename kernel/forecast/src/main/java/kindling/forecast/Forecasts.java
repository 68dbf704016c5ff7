package kindling.forecast;

import java.util.Arrays;
import java.util.stream.IntStream;
import kindling.frames.Frame;
import kindling.frames.FrameException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import tech.tablesaw.api.NumericColumn;

/**
 * The one entry point, meant for {@code import static kindling.forecast.Forecasts.*}. A time column
 * holds dates or timestamps, in any order and with any gaps or repeats. Rows whose value is null or
 * NaN are left out of fits and scores.
 */
public final class Forecasts {
  private Forecasts() {}

  /**
   * Holds back the last days of a series, to test a model on: {@code var split = splitByTime(disk,
   * "day", 7)}. Both parts are sorted by time.
   */
  public static TimeSplit splitByTime(Frame frame, String time, int testDays) {
    if (testDays < 1) {
      throw new FrameException(
          "splitByTime must hold back at least 1 day, but was given " + testDays + ".");
    }
    long[] times = Series.times(frame, time);
    if (times.length == 0) {
      throw new FrameException("splitByTime was given a frame with no rows.");
    }
    int[] rows = Series.inOrder(times, IntStream.range(0, times.length));
    long last = times[rows[rows.length - 1]];
    int train = 0;
    while (Series.days(last - times[rows[train]]) >= testDays) {
      train++;
    }
    if (train == 0) {
      throw new FrameException(
          ("All of the series, from %s to %s, is within its last %d days, which leaves nothing to"
                  + " train on. Hold back fewer days, or leave this series out.")
              .formatted(
                  frame.objectColumn(time).get(rows[0]),
                  frame.objectColumn(time).get(rows[rows.length - 1]),
                  testDays));
    }
    return new TimeSplit(
        frame.rows(Arrays.copyOfRange(rows, 0, train)),
        frame.rows(Arrays.copyOfRange(rows, train, rows.length)));
  }

  /** Fits a straight line by least squares: {@code fitLinear(split.train(), "day", "free_gb")}. */
  public static ForecastModel fitLinear(Frame frame, String time, String value) {
    return new ForecastModel(time, value, Line.fit(Series.of(frame, time, value)));
  }

  /**
   * Fits a trend that can bend, plus the daily, weekly and yearly patterns that the series is long
   * enough to show: {@code fitProphetStyle(split.train(), "day", "free_gb")}.
   */
  public static ForecastModel fitProphetStyle(Frame frame, String time, String value) {
    return new ForecastModel(time, value, AdditiveCurve.fit(Series.of(frame, time, value)));
  }

  /**
   * The root mean squared error, over the rows that have an actual value: {@code
   * rmse(test.doubleColumn("free_gb"), model.predict(test))}.
   */
  public static double rmse(NumericColumn<?> actual, NumericColumn<?> predicted) {
    return Series.rmse(actual.name(), actual.asDoubleArray(), predicted.asDoubleArray());
  }

  /**
   * Makes up a month of daily readings for each disk: {@code syntheticDisks(1000, 42)}. The columns
   * are {@code disk_id}, {@code kind}, {@code capacity_gb}, {@code day} and {@code free_gb}. A
   * disk's rows depend only on its id and the seed.
   */
  public static Dataset<Row> syntheticDisks(int disks, long seed) {
    return Disks.generate(disks, seed);
  }
}
