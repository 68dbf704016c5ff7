package kindling.repl;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells a student's copy of a given declaration from a change to it. */
final class Repeats {
  private static final Pattern METHOD =
      Pattern.compile("\\G[^;={}()]*?(\\w++)\\s*+\\([^;={}]*\\)[^;={}]*+\\{}");

  private Repeats() {}

  /** Whether two statements differ only in spacing and comments. */
  static boolean isSame(String given, String theirs) {
    return bare(given).equals(bare(theirs));
  }

  /** Whether a class is the given one, with at most some methods of new names at its end. */
  static boolean onlyAddsMethods(String given, String theirs) {
    String start = bare(given).replaceFirst("}$", "");
    if (!bare(theirs).startsWith(start)) {
      return false;
    }
    int end = codeOffsets(theirs).skip(start.length()).findFirst().orElse(theirs.length());
    String added = withoutBodies(JavaText.mask(theirs).substring(end));
    Set<String> taken = JavaText.names(given);
    int read = 0;
    for (Matcher method = METHOD.matcher(added); method.find(); read = method.end()) {
      if (taken.contains(method.group(1)) || method.group(1).equals("equals")) {
        return false;
      }
    }
    return added.substring(read).isBlank();
  }

  /** The offsets of all but spaces and comments. */
  private static IntStream codeOffsets(String text) {
    String masked = JavaText.mask(text);
    return IntStream.range(0, text.length()).filter(i -> !Character.isWhitespace(masked.charAt(i)));
  }

  private static String bare(String text) {
    StringBuilder bare = new StringBuilder();
    codeOffsets(text).forEach(i -> bare.append(text.charAt(i)));
    return bare.toString();
  }

  /** The members of a class up to its closing brace, each with empty braces. */
  private static String withoutBodies(String members) {
    StringBuilder outline = new StringBuilder();
    int depth = 0;
    for (int i = 0; i < members.length(); i++) {
      char next = members.charAt(i);
      depth -= next == '}' ? 1 : 0;
      if (depth == 0) {
        outline.append(next);
      }
      depth += next == '{' ? 1 : 0;
    }
    return outline.toString();
  }
}
