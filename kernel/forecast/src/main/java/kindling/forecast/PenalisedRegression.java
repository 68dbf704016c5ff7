package kindling.forecast;

import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.CholeskyDecomposition;

/**
 * Minimises ½|y - Xw|² + strength × Σ(½ ridge[j] w[j]² + lasso[j] |w[j]|) by an active-set method.
 * Once it is known which lasso weights are zero, and the signs of the others, the minimum is one
 * linear solve. Each {@link #solve} starts from the last one's set, which is usually still right.
 *
 * <p>Only X'X and X'y are kept, so a solve costs the same for any number of rows.
 */
final class PenalisedRegression {
  /** A ridge for each row, just above rounding error, so that dependent columns can be solved. */
  private static final double JITTER = 1e-13;

  /** The set settles in a few steps. Only rounding could make it go round in circles. */
  private static final int MOST_STEPS_PER_COLUMN = 20;

  private final int columns;
  private final double[] ridge;
  private final double[] lasso;
  private final double[][] gram;
  private final double[] moments;
  private final double[] weights;

  /** Zero where a lasso weight is held at zero, and for the weights that have no lasso. */
  private final double[] signs;

  private double totalSquares;
  private int rows;

  PenalisedRegression(double[] ridge, double[] lasso) {
    this.columns = ridge.length;
    this.ridge = ridge;
    this.lasso = lasso;
    this.gram = new double[columns][columns];
    this.moments = new double[columns];
    this.weights = new double[columns];
    this.signs = new double[columns];
  }

  void add(double[] x, double y) {
    for (int i = 0; i < columns; i++) {
      double[] products = gram[i];
      double factor = x[i];
      for (int j = 0; j < columns; j++) {
        products[j] += factor * x[j];
      }
      moments[i] += factor * y;
    }
    totalSquares += y * y;
    rows++;
  }

  double[] weights() {
    return weights.clone();
  }

  /** The sum of the squared residuals. */
  double squares() {
    double squares = totalSquares;
    for (int j = 0; j < columns; j++) {
      if (weights[j] != 0) {
        squares -= weights[j] * (moments[j] + pull(j));
      }
    }
    return Math.max(0, squares);
  }

  void solve(double strength) {
    for (int step = 0; step < MOST_STEPS_PER_COLUMN * columns; step++) {
      if (moveTowards(minimumForSigns(strength)) && !freeOneWeight(strength)) {
        return;
      }
    }
  }

  /** How fast half the sum of squares falls as one weight grows. */
  private double pull(int j) {
    return moments[j] - dot(gram[j], weights);
  }

  private boolean isHeld(int j) {
    return lasso[j] > 0 && signs[j] == 0;
  }

  private double[] minimumForSigns(double strength) {
    int[] free = new int[columns];
    int size = 0;
    for (int j = 0; j < columns; j++) {
      if (!isHeld(j)) {
        free[size++] = j;
      }
    }
    double[][] matrix = new double[size][size];
    double[] right = new double[size];
    for (int a = 0; a < size; a++) {
      int j = free[a];
      for (int b = 0; b < size; b++) {
        matrix[a][b] = gram[j][free[b]];
      }
      matrix[a][a] += Math.max(strength * ridge[j], JITTER * rows);
      right[a] = moments[j] - strength * lasso[j] * signs[j];
    }
    var solution =
        new CholeskyDecomposition(new Array2DRowRealMatrix(matrix, false), 0, 0)
            .getSolver()
            .solve(new ArrayRealVector(right, false));
    double[] minimum = new double[columns];
    for (int a = 0; a < size; a++) {
      minimum[free[a]] = solution.getEntry(a);
    }
    return minimum;
  }

  /** Returns false if a weight reached zero on the way. The move ends there, and it is held. */
  private boolean moveTowards(double[] target) {
    double share = 1;
    int stopper = -1;
    for (int j = 0; j < columns; j++) {
      if (signs[j] * target[j] < 0) {
        double untilZero = weights[j] / (weights[j] - target[j]);
        if (untilZero <= share) {
          share = untilZero;
          stopper = j;
        }
      }
    }
    for (int j = 0; j < columns; j++) {
      weights[j] += share * (target[j] - weights[j]);
    }
    if (stopper >= 0) {
      weights[stopper] = 0;
      signs[stopper] = 0;
    }
    return stopper < 0;
  }

  /** Frees the held weight whose pull most exceeds its penalty. Returns false if there is none. */
  private boolean freeOneWeight(double strength) {
    int best = -1;
    double largest = JITTER * rows;
    for (int j = 0; j < columns; j++) {
      double excess = isHeld(j) ? Math.abs(pull(j)) - strength * lasso[j] : 0;
      if (excess > largest) {
        largest = excess;
        best = j;
      }
    }
    if (best >= 0) {
      signs[best] = Math.signum(pull(best));
    }
    return best >= 0;
  }

  static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int j = 0; j < a.length; j++) {
      sum += a[j] * b[j];
    }
    return sum;
  }
}
