/**
 * Draws the records of the metrics module: live progress, a cell's profile, and the session's
 * tables. Every view is plain HTML and images of bounded size, with no script.
 */
@NullMarked
package kindling.jupyter.diagnostics;

import org.jspecify.annotations.NullMarked;
