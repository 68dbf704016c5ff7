package kindling.forecast;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The columns of the additive model: a constant, time scaled to run from 0 to 1, a ramp from each
 * changepoint, and then each season's waves. The model is a weighted sum of them.
 */
final class Terms implements Serializable {
  static final int SLOPE = 1;
  static final int FIRST_RAMP = 2;

  private static final long serialVersionUID = 1L;
  private static final int MOST_CHANGEPOINTS = 25;

  /** The trend cannot bend in the last fifth, so that its final slope rests on enough rows. */
  private static final double CHANGEPOINT_RANGE = 0.8;

  private final long origin;
  private final long span;
  private final long[] changepoints;
  private final List<Season> seasons;
  private final int count;

  Terms(long origin, long span, long[] changepoints, List<Season> seasons) {
    this.origin = origin;
    this.span = span;
    this.changepoints = changepoints;
    this.seasons = seasons;
    this.count = firstWave() + seasons.stream().mapToInt(Season::columns).sum();
  }

  static Terms of(Series series) {
    // Repeated times can put two changepoints together, or one where a ramp is just the slope.
    long[] changepoints =
        Arrays.stream(changepointRows(series.size()))
            .mapToLong(series::time)
            .filter(time -> time > series.first())
            .distinct()
            .toArray();
    List<Season> seasons = Arrays.stream(Season.values()).filter(s -> s.showsIn(series)).toList();
    return new Terms(series.first(), series.span(), changepoints, seasons);
  }

  /** Changepoints are evenly spaced by row, not by time. */
  static int[] changepointRows(int rows) {
    int last = (int) (rows * CHANGEPOINT_RANGE) - 1;
    int count = Math.min(MOST_CHANGEPOINTS, last);
    return IntStream.rangeClosed(1, count)
        .map(j -> (int) Math.rint((double) j * last / count))
        .toArray();
  }

  int count() {
    return count;
  }

  int firstWave() {
    return FIRST_RAMP + changepoints.length;
  }

  long span() {
    return span;
  }

  List<Season> seasons() {
    return seasons;
  }

  double[] at(long time) {
    double[] row = new double[count];
    row[0] = 1;
    row[SLOPE] = (double) (time - origin) / span;
    int next = FIRST_RAMP;
    for (long changepoint : changepoints) {
      row[next++] = (double) Math.max(0, time - changepoint) / span;
    }
    for (Season season : seasons) {
      season.write(time, row, next);
      next += season.columns();
    }
    return row;
  }
}
