/**
 * Records what Spark ran. One listener fills plain records, which checks and reports read. This is
 * the module's only package, and it uses Spark's non-public classes.
 */
@NullMarked
package kindling.metrics;

import org.jspecify.annotations.NullMarked;
