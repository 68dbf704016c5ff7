/**
 * The Java (Spark) kernel. It joins the Jupyter protocol, the REPL and the Spark session, and holds
 * what every notebook imports.
 */
@NullMarked
package kindling.jupyter;

import org.jspecify.annotations.NullMarked;
