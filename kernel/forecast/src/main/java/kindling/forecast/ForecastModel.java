package kindling.forecast;

import java.io.Serializable;
import java.time.temporal.Temporal;
import java.util.Arrays;
import kindling.frames.Frame;
import tech.tablesaw.api.DoubleColumn;

/**
 * A fitted model. It remembers the names of the time and value columns that it was fitted to. It
 * never changes, so threads and Spark functions can share it.
 */
public final class ForecastModel implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String time;
  private final String value;
  private final Curve curve;

  ForecastModel(String time, String value, Curve curve) {
    this.time = time;
    this.value = value;
    this.curve = curve;
  }

  /**
   * Predicts the value at each row's time: {@code test.assign("predicted", model.predict(test))}.
   */
  public DoubleColumn predict(Frame frame) {
    return DoubleColumn.create("predicted", predictions(frame));
  }

  /**
   * Predicts the value at one {@code LocalDate}, {@code LocalDateTime} or {@code Instant}: {@code
   * model.predict(LocalDate.of(2025, 3, 1))}.
   */
  public double predict(Temporal when) {
    return curve.at(Series.micros(when, "predict was given"));
  }

  /**
   * The root mean squared error on the rows that have a value: {@code model.rmse(split.test())}.
   */
  public double rmse(Frame frame) {
    return Series.rmse(value, Series.values(frame, value), predictions(frame));
  }

  private double[] predictions(Frame frame) {
    return Arrays.stream(Series.times(frame, time)).mapToDouble(curve::at).toArray();
  }

  @Override
  public String toString() {
    return value + " by " + time + ": " + curve;
  }
}
