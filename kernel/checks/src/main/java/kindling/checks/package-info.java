/**
 * What a test cell calls: assertions on rows and on how Spark did the work, named checks for
 * partial credit, stubs and hints. Every notebook imports {@link kindling.checks.Checks}.
 */
@NullMarked
package kindling.checks;

import org.jspecify.annotations.NullMarked;
