/**
 * What linked notebook code calls while it runs, in the kernel and on executors. It decides whose
 * variables and which version of a method a thread sees.
 */
@NullMarked
package kindling.repl.runtime;

import org.jspecify.annotations.NullMarked;
