/**
 * Calls users' functions: checks their parameters, hands them values, columns or frames, and
 * explains their failures. This package is internal.
 */
@NullMarked
package kindling.frames.function;

import org.jspecify.annotations.NullMarked;
