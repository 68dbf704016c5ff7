package kindling.repl;

/**
 * Heads the preloaded imports. JShell files a snippet under its first import, and would discard
 * them all if a cell repeated that one.
 */
public final class Preloaded {
  private Preloaded() {}
}
