package kindling.forecast;

/** A repeating pattern, drawn with sine and cosine waves: a Fourier series. */
enum Season {
  YEARLY(365.25, 10, 730, Double.POSITIVE_INFINITY),
  WEEKLY(7, 3, 14, 7),
  DAILY(1, 4, 2, 1);

  private final long period;
  private final int order;
  private final double shortestSpan;
  private final double gapLimit;

  /** All but the order are in days. */
  Season(double period, int order, double shortestSpan, double gapLimit) {
    this.period = Math.round(period * Series.DAY);
    this.order = order;
    this.shortestSpan = shortestSpan;
    this.gapLimit = gapLimit;
  }

  /** Whether the series is long enough to show the pattern twice, and fine enough to show it. */
  boolean showsIn(Series series) {
    return Series.days(series.span()) >= shortestSpan
        && Series.days(series.smallestGap()) < gapLimit;
  }

  int columns() {
    return 2 * order;
  }

  /** Writes the sine and cosine of each harmonic in turn, from {@code row[start]} on. */
  void write(long time, double[] row, int start) {
    double angle = 2 * Math.PI * Math.floorMod(time, period) / period;
    for (int harmonic = 1; harmonic <= order; harmonic++) {
      row[start++] = Math.sin(harmonic * angle);
      row[start++] = Math.cos(harmonic * angle);
    }
  }
}
