/**
 * Jupyter's messaging protocol, on jupyter-jvm-basekernel. It knows the language only through
 * {@link kindling.jupyter.protocol.Interpreter}.
 */
@NullMarked
package kindling.jupyter.protocol;

import org.jspecify.annotations.NullMarked;
