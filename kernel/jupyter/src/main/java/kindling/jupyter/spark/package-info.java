/**
 * Starts, guards and stops the notebook's Spark session. Only this package of the module uses
 * Spark's non-public classes.
 */
@NullMarked
package kindling.jupyter.spark;

import org.jspecify.annotations.NullMarked;
