/**
 * Starts kernels, confined or not, and runs cells in them within limits. A kernel is not trusted to
 * end, to stay alive or to keep its output small.
 */
@NullMarked
package kindling.grader.kernel;

import org.jspecify.annotations.NullMarked;
