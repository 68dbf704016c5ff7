/**
 * Turns batches into Tablesaw columns and back without loss, and holds the table algorithms that
 * Frame uses in place of Tablesaw's. This package is internal.
 */
@NullMarked
package kindling.frames.table;

import org.jspecify.annotations.NullMarked;
