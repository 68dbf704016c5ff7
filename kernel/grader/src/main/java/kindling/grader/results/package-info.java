/**
 * What a results folder keeps from one run to the next: which exercise it is for, each student's
 * work, the marks that a person typed, and the runs that need no repeating.
 */
@NullMarked
package kindling.grader.results;

import org.jspecify.annotations.NullMarked;
