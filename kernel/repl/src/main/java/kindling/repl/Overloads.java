package kindling.repl;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/**
 * Makes JShell compile a method's overloads together, by having them all mention the same names.
 * Compiled apart, one cannot call another on JDK 17, and on JDK 25 the statement that caused their
 * recompilation fails.
 */
final class Overloads {
  private static final Pattern NAME = Pattern.compile("\\b\\p{L}[\\p{L}\\w]*");

  private final Map<String, Set<String>> namesByMethod = new HashMap<>();

  /** The names that a method is to mention: its own, and all that any of that name has used. */
  Set<String> namesFor(String method, String code) {
    Set<String> names = namesByMethod.computeIfAbsent(method, key -> new TreeSet<>());
    NAME.matcher(code)
        .results()
        .map(MatchResult::group)
        .filter(SourceVersion::isName)
        .filter(name -> !name.equals("yield"))
        .forEach(names::add);
    return names;
  }
}
