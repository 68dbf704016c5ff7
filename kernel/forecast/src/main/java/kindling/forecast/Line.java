package kindling.forecast;

import java.util.Locale;
import org.apache.commons.math3.stat.regression.SimpleRegression;

/** The least-squares line, which has the value {@code start} at the time {@code origin}. */
record Line(long origin, double start, double perDay) implements Curve {
  static Line fit(Series series) {
    // Measuring from the first reading keeps a constant series exact.
    double level = series.value(0);
    var regression = new SimpleRegression();
    for (int row = 0; row < series.size(); row++) {
      regression.addData(Series.days(series.time(row) - series.first()), series.value(row) - level);
    }
    return new Line(series.first(), level + regression.getIntercept(), regression.getSlope());
  }

  @Override
  public double at(long time) {
    return start + perDay * Series.days(time - origin);
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "a straight line, %+.4g a day", perDay);
  }
}
