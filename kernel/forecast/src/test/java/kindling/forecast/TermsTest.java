package kindling.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import kindling.frames.Frame;
import kindling.frames.Frames;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The waves and the trend are checked against the values in Prophet's own tests. */
class TermsTest {
  private static double[] firstWaves(Season season) {
    double[] row = new double[season.columns()];
    season.write(LocalDate.of(2012, 5, 18).toEpochDay() * Series.DAY, row, 0);
    return Arrays.copyOf(row, 6);
  }

  @Test
  void wavesMatchProphets() {
    assertThat(firstWaves(Season.WEEKLY))
        .containsExactly(
            new double[] {0.7818315, 0.6234898, 0.9749279, -0.2225209, 0.4338837, -0.9009689},
            within(1e-7));
    assertThat(firstWaves(Season.YEARLY))
        .containsExactly(
            new double[] {0.7006152, -0.7135393, -0.9998330, 0.01827656, 0.7262249, 0.6874572},
            within(1e-7));
  }

  @Test
  void trendMatchesProphets() {
    var terms = new Terms(0, 1, new long[] {5}, List.of());
    var curve = new AdditiveCurve(terms, new double[] {0, 1, 0.5}, 0, 1);
    assertThat(IntStream.rangeClosed(0, 10).mapToDouble(curve::at).toArray())
        .containsExactly(0, 1, 2, 3, 4, 5, 6.5, 8, 9.5, 11, 12.5);
  }

  @Test
  void changepointsCoverTheFirstFourFifths() {
    assertThat(Terms.changepointRows(2)).isEmpty();
    assertThat(Terms.changepointRows(5)).containsExactly(1, 2, 3);
    assertThat(Terms.changepointRows(24)).hasSize(18).startsWith(1, 2).endsWith(18);
    assertThat(Terms.changepointRows(468)).hasSize(25).startsWith(15, 30, 45).endsWith(358, 373);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "14 | 24 | []",
        "15 | 24 | [WEEKLY]",
        "730 | 24 | [WEEKLY]",
        "731 | 24 | [YEARLY, WEEKLY]",
        "20 | 168 | []",
        "106 | 168 | [YEARLY]",
        "48 | 1 | []",
        "49 | 1 | [DAILY]",
        "337 | 1 | [WEEKLY, DAILY]"
      })
  void seasonsNeedTwoPeriodsAndCloseReadings(int rows, int hoursApart, String seasons) {
    Instant start = Instant.parse("2025-01-01T00:20:00.000001Z");
    Frame frame =
        Frame.of(
            "t timestamp, y int",
            IntStream.range(0, rows)
                .mapToObj(i -> Frames.row(start.plus(Duration.ofHours((long) i * hoursApart)), i))
                .toArray(Row[]::new));
    assertThat(Terms.of(Series.of(frame, "t", "y")).seasons()).hasToString(seasons);
  }
}
