package kindling.repl;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** The import statements of the kernel and of a master, which hold for given code. */
final class GivenImports {
  /** By what they bring in, as a later import of a name replaces an earlier one. */
  private final Map<String, String> statements = new LinkedHashMap<>();

  void add(String statement) {
    String plain = plain(statement);
    String name = importedName(plain);
    statements.put(
        name.equals("*") ? plain : name + (plain.contains(" static ") ? "()" : ""), plain);
  }

  boolean contains(String statement) {
    return statements.containsValue(plain(statement));
  }

  /** Those that could bring in one of the names, and are not among the statements in force. */
  List<String> missing(Set<String> names, List<String> inForce) {
    List<String> present = inForce.stream().map(GivenImports::plain).toList();
    return statements.values().stream()
        .filter(wanted -> importedName(wanted).equals("*") || names.contains(importedName(wanted)))
        .filter(wanted -> !present.contains(wanted))
        .toList();
  }

  private static String plain(String statement) {
    return StringUtils.normalizeSpace(statement).replaceFirst(" ?;?$", ";");
  }

  private static String importedName(String statement) {
    return StringUtils.strip(StringUtils.substringAfterLast(statement, '.'), "; ");
  }
}
