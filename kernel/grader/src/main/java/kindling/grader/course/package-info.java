/**
 * Who is in the class and what they handed in: folders and LMS downloads, rosters, LMS sheets and
 * manual marks.
 */
@NullMarked
package kindling.grader.course;

import org.jspecify.annotations.NullMarked;
