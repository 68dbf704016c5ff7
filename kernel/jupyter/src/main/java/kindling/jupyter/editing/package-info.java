/**
 * Tab and Shift+Tab. They add column names, table names and Kindling's Javadoc to what JShell
 * knows.
 */
@NullMarked
package kindling.jupyter.editing;

import org.jspecify.annotations.NullMarked;
