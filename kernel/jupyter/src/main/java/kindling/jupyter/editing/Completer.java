package kindling.jupyter.editing;

import io.github.spencerpark.jupyter.kernel.ReplacementOptions;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kindling.jupyter.spark.SessionInternals;
import kindling.repl.Assistant.Completions;
import kindling.repl.JavaText;
import kindling.repl.Repl;
import kindling.repl.Variable;
import org.apache.commons.lang3.Strings;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/** Tab: Java names, magics, and the names of columns and tables. It never runs a job. */
public final class Completer {
  private static final Pattern MAGIC = Pattern.compile("(?m)^[ \\t]*(%%?\\w*)\\z");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]*\\z");

  private final Repl repl;
  private final List<String> magics;
  private final @Nullable SparkSession spark;

  /** {@code spark} is null while there is no session. */
  public Completer(Repl repl, List<String> magics, @Nullable SparkSession spark) {
    this.repl = repl;
    this.magics = magics;
    this.spark = spark;
  }

  /** What could replace the text before the cursor. */
  public ReplacementOptions complete(String code, int cursor) {
    String before = code.substring(0, cursor);
    Matcher magic = MAGIC.matcher(before);
    if (magic.find()) {
      return options(magics.stream(), magic.group(1), cursor);
    }
    if (code.stripLeading().startsWith("%%sql")) {
      return options(sqlNames(code), lastWord(before), cursor);
    }
    // A letter typed here would be masked only inside a literal.
    String masked = JavaText.mask(before + "x");
    if (masked.endsWith("\"")) {
      String statement = before.substring(masked.lastIndexOf(';') + 1);
      boolean isQuery = masked.matches("(?s).*\\b(sql|table)\\(\\s*[\"\\n]+");
      return options(isQuery ? sqlNames(code) : columnNames(statement), lastWord(before), cursor);
    }
    Completions java = repl.assistant().complete(withoutMagics(before));
    return new ReplacementOptions(java.texts(), java.start(), cursor);
  }

  /** The code at the same length, with only the Java left. */
  static String withoutMagics(String code) {
    return Pattern.compile("(?m)^[ \\t]*(%%?time(it)?\\b|%%?[a-z]\\w*.*)")
        .matcher(code)
        .replaceAll(magic -> " ".repeat(magic.group().length()));
  }

  private static String lastWord(String text) {
    Matcher word = WORD.matcher(text);
    return word.find() ? word.group() : "";
  }

  private static Set<String> words(String text) {
    return Stream.of(text.toLowerCase(Locale.ROOT).split("[^\\p{L}\\p{N}_]+"))
        .collect(Collectors.toSet());
  }

  private static ReplacementOptions options(Stream<String> names, String typed, int cursor) {
    List<String> matches =
        names.filter(name -> Strings.CI.startsWith(name, typed)).distinct().toList();
    return new ReplacementOptions(matches, cursor - typed.length(), cursor);
  }

  /** The columns of the variables that the statement names, or of all if it names none. */
  private Stream<String> columnNames(String statement) {
    Set<String> words = words(statement);
    List<String> named =
        repl.variables().stream()
            .filter(variable -> words.contains(variable.name().toLowerCase(Locale.ROOT)))
            .flatMap(Completer::columns)
            .toList();
    return named.isEmpty() ? repl.variables().stream().flatMap(Completer::columns) : named.stream();
  }

  private static Stream<String> columns(Variable variable) {
    Object value = variable.value();
    if (value instanceof Dataset<?> data) {
      return Stream.of(data.columns());
    }
    return value instanceof Table table ? table.columnNames().stream() : Stream.empty();
  }

  /** Every table, and the columns of those that the query names, or of all if it names none. */
  private Stream<String> sqlNames(String query) {
    SparkSession session = spark;
    if (session == null) {
      return Stream.empty();
    }
    List<String> tables = SessionInternals.tableNames(session);
    List<String> named = tables.stream().filter(words(query)::contains).toList();
    Stream<String> columns =
        (named.isEmpty() ? tables : named)
            .stream().flatMap(table -> Stream.of(session.table("`" + table + "`").columns()));
    return Stream.concat(columns, tables.stream());
  }
}
