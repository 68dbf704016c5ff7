/**
 * The {@code kindling} command. Each subcommand is one class, which parses its arguments and leaves
 * the work to another module where it can.
 */
@NullMarked
package kindling.cli;

import org.jspecify.annotations.NullMarked;
