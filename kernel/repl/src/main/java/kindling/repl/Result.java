package kindling.repl;

import org.jspecify.annotations.Nullable;

/** The value of a cell's last expression. */
public record Result(@Nullable Object value) {}
