/**
 * The parts of this module that need Spark's non-public classes. They give records an encoder and
 * tell Spark's own objects from data.
 */
@NullMarked
package kindling.repl.spark;

import org.jspecify.annotations.NullMarked;
