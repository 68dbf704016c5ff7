package kindling.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PenalisedRegressionTest {
  /** The problem is convex, so weights that meet these conditions are its minimum. */
  @Test
  void meetsTheConditionsForAMinimum() {
    int columns = 12;
    double[] ridge = new double[columns];
    double[] lasso = new double[columns];
    Arrays.fill(ridge, 1, 4, 0.5);
    Arrays.fill(lasso, 4, columns, 2);
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      double[][] x = new double[5 + seed / 2][];
      double[] y = random.doubles(x.length).toArray();
      var regression = new PenalisedRegression(ridge, lasso);
      for (int row = 0; row < x.length; row++) {
        x[row] = random.doubles(columns).toArray();
        regression.add(x[row], y[row]);
      }
      for (double strength : new double[] {1, 0.001, 0.05}) {
        regression.solve(strength);
        double[] weights = regression.weights();
        double[] pulls = new double[columns];
        double squares = 0;
        for (int row = 0; row < x.length; row++) {
          double residual = y[row] - PenalisedRegression.dot(x[row], weights);
          squares += residual * residual;
          for (int j = 0; j < columns; j++) {
            pulls[j] += x[row][j] * residual;
          }
        }
        assertThat(regression.squares()).isCloseTo(squares, within(1e-9));
        for (int j = 0; j < columns; j++) {
          double penalty = ridge[j] * weights[j] + lasso[j] * Math.signum(weights[j]);
          double slack = weights[j] == 0 ? strength * lasso[j] : 0;
          assertThat(pulls[j])
              .as("seed %d, strength %s, column %d", seed, strength, j)
              .isCloseTo(strength * penalty, within(slack + 1e-9));
        }
      }
    }
  }
}
