/**
 * Two forecasting models for frames, a straight line and a Prophet-style additive model, and the
 * means to compare them. Each fits one series in one thread, so Spark can fit many side by side.
 */
@NullMarked
package kindling.forecast;

import org.jspecify.annotations.NullMarked;
