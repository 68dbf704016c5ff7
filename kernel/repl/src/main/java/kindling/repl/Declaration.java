package kindling.repl;

/**
 * A name that a cell declared.
 *
 * @param type a variable's type as Java writes it; empty for other kinds
 * @param source the statement that declared it
 */
public record Declaration(Kind kind, String name, String type, String cell, String source) {
  /** Java keeps the names of each kind apart. */
  public enum Kind {
    VARIABLE,
    METHOD,
    TYPE
  }
}
