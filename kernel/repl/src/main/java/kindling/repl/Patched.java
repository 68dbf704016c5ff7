package kindling.repl;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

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

  /** {@code overloads} is told of a method, and says what its dead code is to mention. */
  static Patched of(String written, boolean lacksSemicolon, Overloads overloads) {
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
    } else if (method.lookingAt()) {
      String mentions =
          overloads.namesFor(method.group(1), code).stream()
              .filter(
                  name ->
                      !method
                          .group(2)
                          .matches("(?s).*[\\w>\\].]\\s*\\b" + name + "[\\s\\[\\]]*[,)].*"))
              .map("int %1$s = 0; %1$s++; "::formatted)
              .collect(Collectors.joining());
      insertions.put(method.end(), "if (false) { " + mentions + "}");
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
