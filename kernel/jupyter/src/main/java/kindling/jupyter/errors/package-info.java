/**
 * Turns failures into reports for students. A report leads with the cause, points at their own line
 * and, where it can, gives the form that works.
 */
@NullMarked
package kindling.jupyter.errors;

import org.jspecify.annotations.NullMarked;
