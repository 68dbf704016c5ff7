/**
 * Grades a class, or checks one's own work, with the packages below this one. Nothing here runs
 * inside a kernel.
 */
@NullMarked
package kindling.grader;

import org.jspecify.annotations.NullMarked;
