package kindling.repl;

import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells code from the comments and literals in it, in text that need not compile. */
public final class JavaText {
  // Possessive, so that a long literal does not recurse. An open one runs to its line's or text's
  // end.
  private static final Pattern NOT_CODE =
      Pattern.compile(
          String.join(
              "|",
              "\"\"\"(?:[^\"\\\\]++|\\\\.?|\"(?!\"\"))*+(?:\"\"\")?",
              "\"(?:[^\"\\\\\n]++|\\\\[^\n]?)*+\"?",
              "'(?:[^'\\\\\n]++|\\\\[^\n]?)*+'?",
              "//[^\n]*+",
              "/\\*(?:[^*]++|\\*(?!/))*+(?:\\*/)?"),
          Pattern.DOTALL);

  private static final Pattern BARE_NAME =
      Pattern.compile("(?<![\\p{L}\\d_$.])[\\p{L}_$][\\p{L}\\d_$]*");

  private JavaText() {}

  /** The names in the code that follow no dot, and so could be a cell's. */
  public static Set<String> names(String text) {
    return BARE_NAME
        .matcher(mask(text))
        .results()
        .map(MatchResult::group)
        .collect(Collectors.toSet());
  }

  /** The text at the same length, with comments as spaces and literals as quotation marks. */
  public static String mask(String text) {
    char[] masked = text.toCharArray();
    for (Matcher part = NOT_CODE.matcher(text); part.find(); ) {
      char fill = masked[part.start()] == '/' ? ' ' : '"';
      for (int i = part.start(); i < part.end(); i++) {
        masked[i] = masked[i] == '\n' ? '\n' : fill;
      }
    }
    return new String(masked);
  }

  /** Whether the code, and not a comment or literal, has this name as a variable might appear. */
  static boolean mentions(String text, String name) {
    return word(name).matcher(mask(text)).find();
  }

  static Pattern word(String name) {
    return Pattern.compile("(?<![\\w$.])" + Pattern.quote(name) + "(?![\\w$])");
  }
}
