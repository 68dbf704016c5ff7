/**
 * Moves data between Spark, Arrow and Tablesaw, and runs users' functions on it. It needs no kernel
 * and works in any Spark program.
 */
@NullMarked
package kindling.frames;

import org.jspecify.annotations.NullMarked;
