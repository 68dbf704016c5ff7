package kindling.forecast;

import static kindling.forecast.Forecasts.fitLinear;
import static kindling.forecast.Forecasts.fitProphetStyle;
import static kindling.forecast.Forecasts.rmse;
import static kindling.forecast.Forecasts.splitByTime;
import static kindling.frames.Frames.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import kindling.frames.Frame;
import kindling.frames.FrameException;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.sql.Row;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;

class ForecastsTest {
  private static final LocalDate MONDAY = LocalDate.of(2024, 1, 1);

  private static LocalDate day(int day) {
    return MONDAY.plusDays(day);
  }

  private static Frame series(IntStream days, IntFunction<Double> value) {
    return Frame.of(
        "day date, y double", days.mapToObj(d -> row(day(d), value.apply(d))).toArray(Row[]::new));
  }

  private static Frame series(int days, IntFunction<Double> value) {
    return series(IntStream.range(0, days), value);
  }

  private static List<ForecastModel> both(Frame frame) {
    return List.of(fitLinear(frame, "day", "y"), fitProphetStyle(frame, "day", "y"));
  }

  private static void assertRefused(ThrowingCallable call, String message) {
    assertThatThrownBy(call).isInstanceOf(FrameException.class).hasMessageContaining(message);
  }

  @Test
  void lineMatchesAnscombesFirstSet() {
    int[] x = {10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5};
    double[] y = {8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68};
    Row[] rows = IntStream.range(0, 11).mapToObj(i -> row(day(x[i]), y[i])).toArray(Row[]::new);
    ForecastModel line = fitLinear(Frame.of("day date, y double", rows), "day", "y");
    assertThat(line.predict(day(0))).isCloseTo(3.0001, within(1e-4));
    assertThat(line).hasToString("y by day: a straight line, +0.5001 a day");
  }

  @Test
  void followsABendAndAWeeklyPatternThatALineCannot() {
    for (int seed = 0; seed < 20; seed++) {
      Random noise = new Random(seed);
      Frame frame =
          series(90, d -> 500 - d - 3 * Math.max(0, d - 40) - 5 * (d % 7) + noise.nextGaussian());
      TimeSplit split = splitByTime(frame, "day", 7);
      List<ForecastModel> models = both(split.train());
      assertThat(models.get(0).rmse(split.test())).isGreaterThan(25);
      assertThat(models.get(1).rmse(split.test())).isLessThan(2.5);
      assertThat(models.get(1).toString()).matches(".*ends at -[34]\\..*, plus a weekly pattern");
    }
  }

  @Test
  void findsYearlyAndDailyPatterns() {
    Random noise = new Random(1);
    Frame years =
        series(1200, d -> 50 + 20 * Math.sin(2 * Math.PI * d / 365.25) + noise.nextGaussian());
    Frame hours =
        Frame.of(
            "day timestamp_ntz, y double",
            IntStream.range(0, 240)
                .mapToObj(
                    h ->
                        row(
                            MONDAY.atStartOfDay().plusHours(h),
                            50 + 20 * Math.cos(Math.PI * h / 12) + noise.nextGaussian()))
                .toArray(Row[]::new));
    for (TimeSplit split : List.of(splitByTime(years, "day", 200), splitByTime(hours, "day", 2))) {
      assertThat(fitProphetStyle(split.train(), "day", "y").rmse(split.test())).isLessThan(1.3);
    }
  }

  @Test
  void weekendsOfAWeekdaySeriesStayAtItsLevel() {
    Random noise = new Random(2);
    Frame weekdays =
        series(IntStream.range(0, 70).filter(d -> d % 7 < 5), d -> 100 + d + noise.nextGaussian());
    assertThat(fitProphetStyle(weekdays, "day", "y").predict(day(75))).isCloseTo(175, within(2.0));
  }

  @Test
  void constantSeriesStayConstant() {
    for (double value : new double[] {0, -3.5, 1e300}) {
      for (ForecastModel model : both(series(30, d -> value))) {
        assertThat(model.predict(day(400))).isEqualTo(value);
      }
    }
  }

  @Test
  void exactLinesOfAnyLengthAndSizeAreContinued() {
    for (int days = 2; days < 60; days++) {
      for (double unit : new double[] {1e-9, 1, 1e12}) {
        for (ForecastModel model : both(series(days, d -> unit * (1000 - 2 * d)))) {
          assertThat(model.predict(day(100)) / unit)
              .as("%d days", days)
              .isCloseTo(800, within(.01));
        }
      }
    }
  }

  @Test
  void anyPatternOfGapsAndRepeatsGivesAFiniteForecast() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      int range = 2 + random.nextInt(seed % 2 == 0 ? 40 : 2000);
      IntStream days =
          IntStream.concat(IntStream.of(0, range), random.ints(random.nextInt(40), 0, range + 1));
      for (ForecastModel model : both(series(days, d -> (double) random.nextInt(100)))) {
        assertThat(model.predict(day(range + 1))).as("seed %d", seed).isFinite();
      }
    }
  }

  @Test
  void rowOrderNullsAndNaNChangeNothing() {
    IntFunction<Double> value = d -> 100 - d + 3 * Math.sin(d * d);
    Frame clean = series(IntStream.range(0, 40).filter(d -> d % 9 > 1), value);
    Frame messy =
        series(
            IntStream.range(0, 40).map(d -> d * 7 % 40),
            d -> d % 9 == 0 ? null : d % 9 == 1 ? Double.valueOf(Double.NaN) : value.apply(d));
    for (int i = 0; i < 2; i++) {
      ForecastModel expected = both(clean).get(i);
      ForecastModel actual = both(messy).get(i);
      assertThat(actual.predict(day(45))).isEqualTo(expected.predict(day(45)));
      assertThat(actual.rmse(messy)).isCloseTo(expected.rmse(clean), within(1e-12));
    }
  }

  @Test
  void repeatedDatesAllCount() {
    Frame twice = series(10, d -> 10.0 + d).append(series(10, d -> 12.0 + d));
    for (ForecastModel model : both(twice)) {
      assertThat(model.predict(day(10))).isCloseTo(21, within(0.01));
    }
  }

  @Test
  void readsEveryKindOfTimeAndNumber() {
    var start = MONDAY.atStartOfDay().plusNanos(1000);
    var end = start.plusDays(2);
    Frame frame =
        Frame.of(
            "local timestamp_ntz, instant timestamp, whole long, exact decimal(4,1)",
            row(start, start.toInstant(ZoneOffset.UTC), 1, new BigDecimal("1.0")),
            row(end, end.toInstant(ZoneOffset.UTC), 5, new BigDecimal("5.0")));
    assertThat(fitLinear(frame, "local", "whole").predict(day(3))).isCloseTo(7, within(1e-6));
    assertThat(fitLinear(frame, "instant", "exact").predict(frame).asDoubleArray())
        .containsExactly(1, 5);
  }

  @Test
  void modelsCanBeSentToExecutors() {
    for (ForecastModel model : both(series(30, d -> Math.sqrt(d) + d % 7))) {
      assertThat(SerializationUtils.clone(model).predict(day(40)))
          .isEqualTo(model.predict(day(40)));
    }
  }

  @Test
  void splitsByTimeAndNotByRow() {
    TimeSplit split = splitByTime(series(IntStream.of(9, 0, 6, 7, 2, 7), d -> 1.0), "day", 3);
    assertThat(split.train().dateColumn("day").asList()).containsExactly(day(0), day(2), day(6));
    assertThat(split.test().dateColumn("day").asList()).containsExactly(day(7), day(7), day(9));
  }

  @Test
  void rmseSkipsOnlyMissingActualValues() {
    var predicted = DoubleColumn.create("p", 2.0, 50.0, 0.0);
    assertThat(rmse(DoubleColumn.create("y", 1.0, Double.NaN, 7.0), predicted)).isEqualTo(5);
    assertThat(rmse(IntColumn.create("y", new Integer[] {1, null, 7}), predicted)).isEqualTo(5);
    assertRefused(() -> rmse(predicted, predicted.copy().setMissing(1)), "no prediction in row 1");
    assertRefused(() -> rmse(predicted, predicted.first(2)), "was given 2 for 3");
    assertRefused(() -> rmse(DoubleColumn.create("y", 3), predicted), "nothing to score");
  }

  @Test
  void refusesWhatCannotBeForecast() {
    assertRefused(() -> both(series(0, d -> 1.0)), "the column y has no values");
    assertRefused(() -> both(series(5, d -> null)), "the column y has no values");
    assertRefused(() -> both(series(IntStream.of(1, 1), d -> 1.0)), "values only at 2024-01-02");
    assertRefused(() -> both(series(3, d -> 1.0 / d)), "the Double Infinity, in row 0");
    assertRefused(
        () -> both(Frame.of("day date, y int", row(day(0), 1), row(null, 2))),
        "a null, in row 1. Leave such rows out with dropMissing(\"day\")");
    assertRefused(
        () -> both(Frame.of("day string, y int", row("2024-01-01", 1))),
        "The time column day holds the String 2024-01-01");
    assertRefused(() -> both(Frame.of("day date, y string", row(day(0), "7"))), "the String 7");
    assertRefused(() -> fitLinear(series(3, d -> 1.0), "date", "y"), "has no column");
    assertRefused(
        () -> fitLinear(series(3, d -> 1.0), "day", "y").predict(LocalTime.NOON),
        "predict was given the LocalTime 12:00");
  }

  @Test
  void refusesASplitWithAnEmptySide() {
    assertRefused(
        () -> splitByTime(series(7, d -> 1.0), "day", 7),
        "from 2024-01-01 to 2024-01-07, is within its last 7 days");
    assertRefused(() -> splitByTime(series(7, d -> 1.0), "day", 0), "at least 1 day");
    assertRefused(() -> splitByTime(series(0, d -> 1.0), "day", 7), "no rows");
  }
}
