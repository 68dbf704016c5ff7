package kindling.forecast;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import kindling.frames.vector.Words;

/**
 * The Prophet-style model: a piecewise linear trend plus seasons, at the most probable weights
 * under Prophet's default priors. Values are measured from the first, in units of the largest.
 *
 * <p>The constant alone has no prior. With Prophet's, a series of weekdays has its level shared
 * between the constant and the weekly waves, and its weekends are predicted far too low.
 */
final class AdditiveCurve implements Curve {
  private static final long serialVersionUID = 1L;

  private static final double SLOPE_PRIOR_SD = 5;
  private static final double WAVE_PRIOR_SD = 10;
  private static final double CHANGEPOINT_PRIOR_SCALE = 0.05;

  /** A short series can be fitted exactly, and the noise would then shrink without end. */
  private static final double SMALLEST_VARIANCE = 1e-10;

  private static final double TOLERANCE = 1e-5;
  private static final int MOST_ROUNDS = 500;

  private final Terms terms;
  private final double[] weights;
  private final double level;
  private final double scale;

  AdditiveCurve(Terms terms, double[] weights, double level, double scale) {
    this.terms = terms;
    this.weights = weights;
    this.level = level;
    this.scale = scale;
  }

  /** Finds the best weights for the noise and the best noise for the weights, in turn. */
  static AdditiveCurve fit(Series series) {
    Terms terms = Terms.of(series);
    double level = series.value(0);
    double largest = series.largestMagnitude();
    double scale = largest == 0 ? 1 : largest;

    double[] ridge = new double[terms.count()];
    double[] lasso = new double[terms.count()];
    ridge[Terms.SLOPE] = 1 / (SLOPE_PRIOR_SD * SLOPE_PRIOR_SD);
    Arrays.fill(lasso, Terms.FIRST_RAMP, terms.firstWave(), 1 / CHANGEPOINT_PRIOR_SCALE);
    Arrays.fill(ridge, terms.firstWave(), terms.count(), 1 / (WAVE_PRIOR_SD * WAVE_PRIOR_SD));
    var regression = new PenalisedRegression(ridge, lasso);
    for (int row = 0; row < series.size(); row++) {
      regression.add(terms.at(series.time(row)), series.value(row) / scale - level / scale);
    }

    double variance = 1;
    for (int round = 0; round < MOST_ROUNDS; round++) {
      regression.solve(variance);
      double before = variance;
      variance = Math.max(SMALLEST_VARIANCE, bestVariance(regression.squares(), series.size()));
      if (Math.abs(variance - before) <= TOLERANCE * before) {
        break;
      }
    }
    return new AdditiveCurve(terms, regression.weights(), level, scale);
  }

  /** Minimises n ln(sd) + squares / (2 sd²) + 2 sd², whose last term is the noise's prior. */
  private static double bestVariance(double squares, double n) {
    return 2 * squares / (n + Math.sqrt(n * n + 16 * squares));
  }

  @Override
  public double at(long time) {
    return level + scale * PenalisedRegression.dot(terms.at(time), weights);
  }

  @Override
  public String toString() {
    long bends =
        Arrays.stream(weights, Terms.FIRST_RAMP, terms.firstWave()).filter(w -> w != 0).count();
    double lastSlope = Arrays.stream(weights, Terms.SLOPE, terms.firstWave()).sum();
    return String.format(
        Locale.ROOT,
        "a trend with %s that ends at %+.4g a day%s",
        Words.count(bends, "bend"),
        lastSlope * scale / Series.days(terms.span()),
        terms.seasons().stream()
            .map(season -> ", plus a " + season.name().toLowerCase(Locale.ROOT) + " pattern")
            .collect(Collectors.joining()));
  }
}
