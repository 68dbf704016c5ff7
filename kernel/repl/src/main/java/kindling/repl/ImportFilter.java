package kindling.repl;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.jshell.ImportSnippet;
import jdk.jshell.JShell;
import jdk.jshell.PersistentSnippet;
import jdk.jshell.Snippet;
import kindling.repl.Declaration.Kind;
import kindling.repl.Snippets.Pending;

/**
 * JShell heads each class with every import, and with an import of every declaration. In a class of
 * given code, this blanks out those of the student's that are not allowed.
 *
 * <p>JShell lists a snippet only once it is compiled, so an id that no active snippet has is the
 * pending statement's.
 *
 * @param allowsImport is given an import statement
 * @param allowsName is given a name as {@link Declaration#key} writes it
 */
record ImportFilter(
    JShell shell, Snippets snippets, Predicate<String> allowsImport, Predicate<String> allowsName) {
  private static final Pattern ID = Pattern.compile("\\d+");
  private static final Pattern DECLARATION =
      Pattern.compile("import static REPL\\.(\\$JShell\\$\\w+)\\.([^\\s;]+);");

  /** The source of a class, of the same length and with the same lines. */
  String edit(String className, String source) {
    int end = source.lastIndexOf("\nclass " + className + " {\n");
    if (end < 0) {
      return source;
    }
    Map<String, Snippet> active = new HashMap<>();
    shell
        .snippets()
        .filter(one -> shell.status(one).isActive())
        .forEach(one -> active.put(one.id(), one));
    if (!hasGivenCode(className, active)) {
      return source;
    }
    String head = source.substring(0, end);
    StringBuilder edited = new StringBuilder(source.length());
    head.chars().forEach(c -> edited.append(c == '\n' ? '\n' : ' '));
    for (String kept : allowedLines(head, active)) {
      int at = head.indexOf(kept);
      if (at >= 0) {
        edited.replace(at, at + kept.length(), kept);
      }
    }
    return edited.append(source, end, source.length()).toString();
  }

  /** A class has several ids if it holds overloads, and none if it is JShell's trial. */
  private static List<String> ids(String className) {
    return ID.matcher(className).results().map(MatchResult::group).toList();
  }

  private boolean hasGivenCode(String className, Map<String, Snippet> active) {
    boolean pendingIsGiven = snippets.pending().given();
    List<String> ids = ids(className);
    return ids.isEmpty()
        ? pendingIsGiven
        : ids.stream()
            .map(active::get)
            .anyMatch(one -> one == null ? pendingIsGiven : snippets.isGiven(one));
  }

  private List<String> allowedLines(String head, Map<String, Snippet> active) {
    List<String> lines = new ArrayList<>(List.of("package REPL;"));
    Pending pending = snippets.pending();
    if (pending.code().startsWith("import")
        && (pending.given() || allowsImport.test(pending.code()))) {
      lines.add(pending.code());
    }
    for (Snippet snippet : active.values()) {
      if (snippet instanceof ImportSnippet
          && (snippets.isGiven(snippet) || allowsImport.test(snippet.source()))) {
        lines.add(snippet.source());
      }
    }
    for (Matcher line = DECLARATION.matcher(head); line.find(); ) {
      String name = line.group(2);
      if (ids(line.group(1)).stream().anyMatch(id -> allows(name, id, active))) {
        lines.add(line.group());
      }
    }
    return lines;
  }

  private boolean allows(String name, String id, Map<String, Snippet> active) {
    if (!active.containsKey(id)) {
      return snippets.pending().given()
          || Stream.of(Kind.values()).anyMatch(kind -> allowsName.test(kind.key(name)));
    }
    return active.get(id) instanceof PersistentSnippet declared
        && (declared.name().equals(name) || name.startsWith("$JShell$anonymous"))
        && (snippets.isGiven(declared) || allowsName.test(Kind.of(declared).key(declared.name())));
  }
}
