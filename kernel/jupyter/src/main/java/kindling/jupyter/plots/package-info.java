/**
 * One-line charts of a table or a Dataset. Spark reduces the data to what a picture can hold, and
 * Lets-Plot draws it as SVG, which needs no fonts on the kernel's machine.
 */
@NullMarked
package kindling.jupyter.plots;

import org.jspecify.annotations.NullMarked;
