package kindling.jupyter.magics;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kindling.jupyter.errors.UserError;
import kindling.repl.CompileError;
import kindling.repl.Result;
import kindling.repl.Source;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** {@code %%sql}: runs statements in turn, and shows or keeps the last one's result. */
final class Sql implements Magic.Action {
  private static final String TYPE = "org.apache.spark.sql.Dataset<org.apache.spark.sql.Row>";
  private static final String COMMENT = "--[^\\n]*+|/\\*(?:[^*]++|\\*(?!/))*+\\*/";
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\b[rR]'[^']*+'|'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`|"
              + COMMENT
              + "|;",
          Pattern.DOTALL);

  private final Shell shell;

  Sql(Shell shell) {
    this.shell = shell;
  }

  @Override
  public @Nullable Result run(Source arguments, Source body)
      throws CompileError, ExecutionException {
    String name = Magic.variable(arguments, "%%sql");
    List<String> statements = statements(body.text());
    if (statements.isEmpty()) {
      throw new UserError("%%sql needs a query on the lines below it.");
    }
    Dataset<Row> last =
        shell.call(
            () -> {
              for (String statement : statements.subList(0, statements.size() - 1)) {
                shell.spark().sql(statement);
              }
              return shell.spark().sql(statements.get(statements.size() - 1));
            });
    if (!name.isEmpty()) {
      shell.repl().define(TYPE, name, last);
    }
    return last.schema().isEmpty() ? null : new Result(last);
  }

  static List<String> statements(String sql) {
    // A script has semicolons of its own.
    if (sql.replaceAll(COMMENT, "").matches("(?is)\\s*BEGIN\\b.*")) {
      return List.of(sql);
    }
    List<String> statements = new ArrayList<>();
    int start = 0;
    for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
      if (token.group().equals(";")) {
        statements.add(sql.substring(start, token.start()));
        start = token.end();
      }
    }
    statements.add(sql.substring(start));
    statements.removeIf(statement -> statement.replaceAll(COMMENT, "").isBlank());
    return statements;
  }
}
