package kindling.repl;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jshell.JShell;
import jdk.jshell.SourceCodeAnalysis;
import jdk.jshell.SourceCodeAnalysis.Completeness;
import jdk.jshell.SourceCodeAnalysis.Documentation;
import jdk.jshell.SourceCodeAnalysis.Suggestion;
import kindling.repl.runtime.Names;

/** Helps with code that is being typed. Offsets count UTF-16 units. */
public final class Assistant {
  private static final Pattern NAME_AT_END = Pattern.compile("[\\w$]*$");

  /** Texts that could replace the code from {@code start} to the cursor. */
  public record Completions(int start, List<String> texts) {}

  private final SourceCodeAnalysis analysis;
  private final Snippets snippets;
  private final ClassIndex index;

  Assistant(JShell shell, Snippets snippets, ClassIndex index) {
    this.index = index;
    this.analysis = shell.sourceCodeAnalysis();
    this.snippets = snippets;
  }

  /** Whether the last statement is still open, as after an opening brace. */
  public boolean isOpen(String code) {
    Completeness state = lastState(code);
    return state == Completeness.DEFINITELY_INCOMPLETE
        || state == Completeness.CONSIDERED_INCOMPLETE;
  }

  /** Whether no further text could make the last statement valid. */
  public boolean isBroken(String code) {
    return lastState(code) == Completeness.UNKNOWN;
  }

  private Completeness lastState(String code) {
    return snippets.analyse(code.substring(lastStatement(code))).completeness();
  }

  private int lastStatement(String code) {
    List<Source> statements = snippets.split(Source.of("", code));
    return statements.isEmpty() ? 0 : statements.get(statements.size() - 1).start();
  }

  /**
   * Completes the name that ends the code. Earlier statements of the cell count though they have
   * not run.
   */
  public Completions complete(String code) {
    index.await();
    int[] anchor = {-1};
    String input = asOneSnippet(code);
    List<String> texts =
        analysis.completionSuggestions(input, input.length(), anchor).stream()
            .sorted(Comparator.comparing(suggestion -> !suggestion.matchesType()))
            .map(Suggestion::continuation)
            .filter(text -> !text.contains("$"))
            .distinct()
            .toList();
    int typed = anchor[0] < 0 ? 0 : input.length() - anchor[0];
    return new Completions(code.length() - typed, texts);
  }

  /** The signatures of the name at the cursor, or of the call whose arguments hold the cursor. */
  public List<String> signatures(String code, int cursor) {
    String masked = JavaText.mask(code);
    int nameEnd = cursor;
    while (nameEnd < code.length() && Character.isJavaIdentifierPart(masked.charAt(nameEnd))) {
      nameEnd++;
    }
    String upToName = code.substring(0, nameEnd);
    Matcher name = NAME_AT_END.matcher(masked.substring(0, nameEnd));
    List<String> found = List.of();
    if (name.find() && !name.group().isEmpty()) {
      boolean isCall = masked.startsWith("(", nameEnd);
      found = isCall ? found : documentation(upToName);
      found = found.isEmpty() ? documentation(upToName + "(") : found;
    }
    return found.isEmpty() ? documentation(code.substring(0, openCall(masked, cursor) + 1)) : found;
  }

  private static int openCall(String masked, int cursor) {
    int depth = 0;
    for (int i = cursor - 1; i >= 0; i--) {
      depth += masked.charAt(i) == ')' ? 1 : 0;
      if (masked.charAt(i) == '(' && depth-- == 0) {
        return i;
      }
    }
    return -1;
  }

  private List<String> documentation(String code) {
    String input = asOneSnippet(code);
    return analysis.documentation(input, input.length(), false).stream()
        .map(Documentation::signature)
        .map(Names::asWritten)
        .distinct()
        .toList();
  }

  /** JShell analyses one snippet, so the cell's earlier variables become locals of a block. */
  private String asOneSnippet(String code) {
    int last = lastStatement(code);
    if (code.startsWith("import ", last)) {
      return code.substring(last);
    }
    StringBuilder earlier = new StringBuilder();
    for (Source next : snippets.split(new Source("", code, 0, last))) {
      if (next.text().endsWith(";") && next.text().contains("=")) {
        earlier.append(next.text());
      }
    }
    return (earlier.isEmpty() ? "" : "{" + earlier) + code.substring(last);
  }
}
