/**
 * Rewrites JShell's classes before they load. Each becomes a shell, which holds the fields and
 * never changes, and a body for each version of its code, so that objects outlive a redefinition
 * and old functions keep their old code.
 */
@NullMarked
package kindling.repl.link;

import org.jspecify.annotations.NullMarked;
