/**
 * An exercise's master: its rules, its marked regions and the student copy made from it. Nothing
 * here needs a kernel.
 */
@NullMarked
package kindling.grader.master;

import org.jspecify.annotations.NullMarked;
