package kindling.forecast;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import kindling.frames.Frame;
import kindling.frames.FrameException;
import kindling.frames.ObjectColumn;
import org.jspecify.annotations.Nullable;

/**
 * Readings in time order, with none missing and at two or more different times. A time is in
 * microseconds since 1970, as in Spark, so that comparing gaps and spans is exact.
 */
final class Series {
  static final long DAY = TimeUnit.DAYS.toMicros(1);

  private final long[] times;
  private final double[] values;

  private Series(long[] times, double[] values) {
    this.times = times;
    this.values = values;
  }

  static Series of(Frame frame, String time, String value) {
    long[] times = times(frame, time);
    double[] values = values(frame, value);
    int[] rows =
        inOrder(times, IntStream.range(0, times.length).filter(row -> !Double.isNaN(values[row])));
    if (rows.length == 0 || times[rows[0]] == times[rows[rows.length - 1]]) {
      throw new FrameException(
          ("A forecast needs values at two or more different times, but the column %s has %s. Leave"
                  + " this series out, or give it more history.")
              .formatted(
                  value,
                  rows.length == 0
                      ? "no values"
                      : "values only at " + frame.objectColumn(time).get(rows[0])));
    }
    return new Series(
        Arrays.stream(rows).mapToLong(row -> times[row]).toArray(),
        Arrays.stream(rows).mapToDouble(row -> values[row]).toArray());
  }

  int size() {
    return times.length;
  }

  long time(int row) {
    return times[row];
  }

  double value(int row) {
    return values[row];
  }

  long first() {
    return times[0];
  }

  long span() {
    return times[times.length - 1] - times[0];
  }

  /** The shortest step between two different times. */
  long smallestGap() {
    return IntStream.range(1, size())
        .mapToLong(row -> times[row] - times[row - 1])
        .filter(gap -> gap > 0)
        .min()
        .orElseThrow();
  }

  double largestMagnitude() {
    return Arrays.stream(values).map(Math::abs).max().orElseThrow();
  }

  static double days(long micros) {
    return (double) micros / DAY;
  }

  /** Sorts row numbers by their times. */
  static int[] inOrder(long[] times, IntStream rows) {
    return rows.boxed()
        .sorted(Comparator.comparingLong(row -> times[row]))
        .mapToInt(row -> row)
        .toArray();
  }

  static long[] times(Frame frame, String name) {
    ObjectColumn<Object> column = frame.objectColumn(name);
    String subject = "The time column " + name + " holds";
    long[] times = new long[column.size()];
    for (int row = 0; row < times.length; row++) {
      if (column.isMissing(row)) {
        throw new FrameException(
            "%s a null, in row %d. Leave such rows out with dropMissing(\"%s\")."
                .formatted(subject, row, name));
      }
      times[row] = micros(column.get(row), subject);
    }
    return times;
  }

  /** Dates and times with no zone count as UTC, which keeps every day 24 hours long. */
  static long micros(@Nullable Object time, String subject) {
    if (time instanceof LocalDate date) {
      return TimeUnit.DAYS.toMicros(date.toEpochDay());
    }
    if (time instanceof LocalDateTime local) {
      return micros(local.toInstant(ZoneOffset.UTC), subject);
    }
    if (time instanceof Instant instant) {
      return TimeUnit.SECONDS.toMicros(instant.getEpochSecond()) + instant.getNano() / 1000;
    }
    throw new FrameException(
        "%s %s. A time must be a date or a timestamp: a LocalDate, LocalDateTime or Instant."
            .formatted(subject, describe(time)));
  }

  /** A column's numbers, with NaN for those that are missing. */
  static double[] values(Frame frame, String name) {
    ObjectColumn<Object> column = frame.objectColumn(name);
    double[] values = new double[column.size()];
    for (int row = 0; row < values.length; row++) {
      Object value = column.get(row);
      if (value == null) {
        values[row] = Double.NaN;
      } else if (value instanceof Number number && !Double.isInfinite(number.doubleValue())) {
        values[row] = number.doubleValue();
      } else {
        throw new FrameException(
            "The column %s holds %s, in row %d. A value must be a finite number, or missing."
                .formatted(name, describe(value), row));
      }
    }
    return values;
  }

  private static String describe(@Nullable Object value) {
    return value == null ? "null" : "the " + value.getClass().getSimpleName() + " " + value;
  }

  static double rmse(String name, double[] actual, double[] predicted) {
    if (actual.length != predicted.length) {
      throw new FrameException(
          "rmse needs one prediction for each actual value, but was given %,d for %,d."
              .formatted(predicted.length, actual.length));
    }
    double squares = 0;
    int count = 0;
    for (int row = 0; row < actual.length; row++) {
      if (Double.isNaN(actual[row])) {
        continue;
      }
      // Skipping these would reward a model for not answering.
      if (Double.isNaN(predicted[row])) {
        throw new FrameException(
            "rmse found no prediction in row %d, where %s is %s."
                .formatted(row, name, actual[row]));
      }
      double error = actual[row] - predicted[row];
      squares += error * error;
      count++;
    }
    if (count == 0) {
      throw new FrameException(
          "rmse has nothing to score: the column %s has no values in these rows.".formatted(name));
    }
    return Math.sqrt(squares / count);
  }
}
