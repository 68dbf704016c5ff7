/**
 * Writes results: grades.csv, the HTML pages and Gradescope's files. Students' text stays text in
 * all of them.
 */
@NullMarked
package kindling.grader.report;

import org.jspecify.annotations.NullMarked;
