/**
 * Notebook files and their nbgrader metadata, spreadsheets, finding programs, and writing a file
 * all at once. A file that cannot be used raises an IOException whose message names the cause.
 */
@NullMarked
package kindling.grader.files;

import org.jspecify.annotations.NullMarked;
