/**
 * Freezes a function for Spark. It finds the notebook variables that the function reaches, copies
 * them, and remembers who holds which copy.
 */
@NullMarked
package kindling.repl.travel;

import org.jspecify.annotations.NullMarked;
