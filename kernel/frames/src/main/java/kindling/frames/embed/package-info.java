/**
 * What a host such as the notebook kernel needs from frames: start-up, shipping and showing tables,
 * and an event for each collected frame. Notebook users never need this package.
 */
@NullMarked
package kindling.frames.embed;

import org.jspecify.annotations.NullMarked;
