/**
 * Marks one notebook against a master. It decides what runs, what the replies prove, and what a
 * student may be told.
 */
@NullMarked
package kindling.grader.marking;

import org.jspecify.annotations.NullMarked;
