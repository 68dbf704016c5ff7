/**
 * Everything that touches Spark's non-public classes: its value formats, expressions, plan nodes
 * and Arrow support. It deals in batches and knows nothing of Tablesaw. This package is internal.
 */
@NullMarked
package kindling.frames.spark;

import org.jspecify.annotations.NullMarked;
