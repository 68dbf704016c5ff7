package kindling.jupyter.magics;

import java.util.List;
import java.util.concurrent.ExecutionException;
import kindling.jupyter.errors.UserError;
import kindling.jupyter.spark.SqlText;
import kindling.repl.CompileError;
import kindling.repl.Result;
import kindling.repl.Source;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** {@code %%sql}: runs statements in turn, and shows or keeps the last one's result. */
final class Sql implements Magic.Action {
  private static final String TYPE = "org.apache.spark.sql.Dataset<org.apache.spark.sql.Row>";

  private final Shell shell;

  Sql(Shell shell) {
    this.shell = shell;
  }

  @Override
  public @Nullable Result run(Source arguments, Source body)
      throws CompileError, ExecutionException {
    String name = Magic.variable(arguments, "%%sql");
    List<String> statements = SqlText.statements(body.text());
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
}
