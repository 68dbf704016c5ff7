package kindling.forecast;

import java.io.Serializable;

/** What a fit finds: a value for every time. Its {@code toString} describes it to a student. */
sealed interface Curve extends Serializable permits Line, AdditiveCurve {
  /** The value at a time, in microseconds since 1970. */
  double at(long time);
}
