/**
 * Reads query plans for the checks. Only this package of the module uses Spark's non-public
 * classes.
 */
@NullMarked
package kindling.checks.spark;

import org.jspecify.annotations.NullMarked;
