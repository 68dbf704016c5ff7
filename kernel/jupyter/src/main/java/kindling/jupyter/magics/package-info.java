/**
 * Commands that start with a per cent sign. One table lists them, and help and completion are made
 * from it.
 */
@NullMarked
package kindling.jupyter.magics;

import org.jspecify.annotations.NullMarked;
