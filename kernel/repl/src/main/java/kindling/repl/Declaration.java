package kindling.repl;

import jdk.jshell.Snippet;

/**
 * A name that a cell declared.
 *
 * @param type a variable's type as Java writes it; empty for other kinds
 * @param source the statement that declared it
 */
public record Declaration(Kind kind, String name, String type, String source) {
  /** Java keeps the names of each kind apart. */
  public enum Kind {
    VARIABLE,
    METHOD,
    TYPE,
    IMPORT;

    static Kind of(Snippet snippet) {
      return switch (snippet.kind()) {
        case VAR -> VARIABLE;
        case METHOD -> METHOD;
        case IMPORT -> IMPORT;
        default -> TYPE;
      };
    }

    /** A name after this kind, as in "METHOD square". */
    public String key(String name) {
      return this + " " + name;
    }
  }

  /** The name after its kind. */
  public String key() {
    return kind.key(name);
  }
}
