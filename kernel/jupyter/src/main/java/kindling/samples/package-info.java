/**
 * The synthetic data of the course. Each value is a hash of its row number and a seed, computed by
 * Spark's built-in functions, so the rows are the same on any master and executors need no jar.
 */
@NullMarked
package kindling.samples;

import org.jspecify.annotations.NullMarked;
