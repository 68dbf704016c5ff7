/**
 * Runs cells of Java on JShell and keeps their variables when code is declared again. JShell only
 * compiles here: this module links and runs what it produces. It knows nothing of Jupyter or
 * frames.
 */
@NullMarked
package kindling.repl;

import org.jspecify.annotations.NullMarked;
