/**
 * The listener, and how Spark's events and plans become records. Only this package of the module
 * uses Spark's non-public classes.
 */
@NullMarked
package kindling.metrics.spark;

import org.jspecify.annotations.NullMarked;
