/**
 * Turns values into what a notebook shows. Every HTML form has a plain-text twin, and users' data
 * stays text.
 */
@NullMarked
package kindling.jupyter.display;

import org.jspecify.annotations.NullMarked;
