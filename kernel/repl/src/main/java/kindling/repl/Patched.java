package kindling.repl;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement with the insertions that make JShell treat it as Java would.
 *
 * @param insertions by offset into the statement as it was written
 */
record Patched(String written, SortedMap<Integer, String> insertions) {
  private static final Pattern RECORD =
      Pattern.compile("(?:(?:public|private|static|final)\\s+)*record\\s+(\\w+)");
  private static final Pattern METHOD =
      Pattern.compile(
          "(?:@\\w+(?:\\([^)]*\\))?\\s*)*+[\\w\\s<>,.?&\\[\\]]*[\\w>\\]](?<!\\bnew|\\belse|\\bdo)"
              + "\\s+(\\w+)\\s*(\\([^{;=]*\\))[\\w\\s,.]*\\{");

  static Patched of(String written, boolean lacksSemicolon) {
    String code = JavaText.mask(written);
    SortedMap<Integer, String> insertions = new TreeMap<>();
    Matcher record = RECORD.matcher(code);
    Matcher method = METHOD.matcher(code);
    if (record.lookingAt()) {
      // JShell makes a record public, and Java then wants its canonical constructor public too.
      Pattern.compile("[{};]\\s*(" + record.group(1) + ")\\s*[{(]")
          .matcher(code)
          .results()
          .forEach(constructor -> insertions.put(constructor.start(1), "public "));
    } else if (method.lookingAt() && !JavaText.mentions(method.group(2), method.group(1))) {
      // Before JDK 21, a method sees only those of its overloads that mention their own name.
      insertions.put(
          method.end(), "if (false) { int %1$s = 0; %1$s++; }".formatted(method.group(1)));
    }
    if (lacksSemicolon) {
      insertions.put(written.length(), ";");
    }
    return new Patched(written, insertions);
  }

  /** What JShell is given. */
  String text() {
    StringBuilder text = new StringBuilder(written);
    insertions.forEach((at, added) -> text.insert(at + text.length() - written.length(), added));
    return text.toString();
  }

  /** The offset into the written statement of an offset into {@link #text}. */
  int writtenOffset(int offset) {
    for (Map.Entry<Integer, String> insertion : insertions.entrySet()) {
      if (offset > insertion.getKey()) {
        offset = Math.max(insertion.getKey(), offset - insertion.getValue().length());
      }
    }
    return offset;
  }
}
