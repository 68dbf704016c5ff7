/**
 * Who is in the class and what they handed in: folders and LMS downloads, rosters and LMS sheets.
 */
@NullMarked
package kindling.grader.course;

import org.jspecify.annotations.NullMarked;
