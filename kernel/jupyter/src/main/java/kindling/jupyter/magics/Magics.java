package kindling.jupyter.magics;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import kindling.frames.vector.Words;
import kindling.jupyter.Notebook;
import kindling.jupyter.Scratch;
import kindling.jupyter.display.Grid;
import kindling.jupyter.display.Values;
import kindling.jupyter.errors.Spelling;
import kindling.jupyter.errors.UserError;
import kindling.jupyter.spark.SparkService;
import kindling.repl.CompileError;
import kindling.repl.Result;
import kindling.repl.Source;
import kindling.repl.Variable;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/** Finds the magics in a cell, and runs them and the Java between them. */
public final class Magics {
  private static final int LOAD_LIMIT_BYTES = 1 << 20;

  private final Shell shell;
  private final List<Magic> all;
  private final Set<Path> loading = new HashSet<>();

  /** The kernel's magics. */
  public Magics(Shell shell, SparkService spark, Scratch scratch) {
    this.shell = shell;
    Timing timing = new Timing(shell);
    SparkMagics session = new SparkMagics(shell, spark);
    Libraries libraries = new Libraries(shell, spark, scratch);
    Diagnostics diagnostics = new Diagnostics(shell);
    all =
        List.of(
            new Magic(
                "%%sql [NAME]",
                "Runs the cell as SQL, and keeps the result as NAME", new Sql(shell)),
            new Magic("%time CODE", "Times one line", timing::once),
            new Magic("%%time", "Times the cell", timing::once),
            new Magic(
                "%timeit CODE",
                "Times one line over many runs, after a warm-up", timing::repeatedly),
            new Magic("%%timeit", "The same for the cell", timing::repeatedly),
            new Magic(
                "%%profile [NAME]",
                "Shows the cell's jobs, timeline, stages, plans and advice, and keeps the figures as NAME",
                diagnostics::profile),
            new Magic("%jobs [N]", "Lists the latest jobs", diagnostics::jobs),
            new Magic("%executors", "Lists the executors", diagnostics::executors),
            new Magic("%storage", "Lists what is cached", diagnostics::storage),
            new Magic(
                "%plan DATASET",
                "Shows the logical and physical plans, and runs nothing", diagnostics::plan),
            new Magic("%vars", "Lists the variables", (arguments, body) -> variables()),
            new Magic("%load FILE", "Runs a file of Java", (arguments, body) -> load(arguments)),
            new Magic(
                "%classpath PATH…",
                "Adds jars or folders of classes, on executors too", libraries::classPath),
            new Magic(
                "%maven GROUP:ARTIFACT:VERSION…",
                "Downloads libraries and adds them", libraries::maven),
            new Magic(
                "%spark [restart] [master=URL] [KEY=VALUE…]",
                "Shows or changes the session", session::configure),
            new Magic("%ui", "Links to the Spark UI", session::ui),
            new Magic("%help", "Shows this", (arguments, body) -> help()));
  }

  /** Every magic's name, with its per cent signs. */
  public List<String> names() {
    return all.stream().map(Magic::name).toList();
  }

  /** How to write a magic and what it does; null if there is none of this name. */
  public @Nullable String describe(String name) {
    return named(name).map(magic -> magic.usage() + "\n" + magic.summary()).orElse(null);
  }

  private Optional<Magic> named(String name) {
    return all.stream().filter(magic -> magic.name().equals(name)).findFirst();
  }

  /** Returns the result of the last piece. */
  public @Nullable Result run(Source code) throws CompileError, ExecutionException {
    Result result = null;
    for (Piece piece : Piece.of(code, names())) {
      shell.show(result);
      if (piece.magic().isEmpty()) {
        Result value = shell.repl().run(piece.body());
        result = piece.body().end() == code.end() ? value : null;
      } else {
        Magic magic = find(piece.magic());
        magic.checkUse(piece);
        result = magic.action().run(piece.arguments(), piece.body());
      }
    }
    return result;
  }

  private Magic find(String name) {
    return named(name)
        .orElseThrow(
            () ->
                new UserError(
                    "There is no magic %s. Did you mean %s? %%help lists them all."
                        .formatted(name, Spelling.nearest(name, names()).orElseThrow())));
  }

  private Result variables() throws ExecutionException {
    List<Variable> variables = shell.repl().variables();
    return shell.call(
        () -> {
          List<List<String>> rows =
              variables.stream()
                  .map(v -> List.of(v.name(), Values.withoutPackages(v.type()), summary(v.value())))
                  .toList();
          return new Result(Grid.of(List.of("name", "type", "value"), rows).display());
        });
  }

  /** Runs no job, and does not print a large value only to cut it. */
  private static String summary(@Nullable Object value) {
    if (value instanceof Table table) {
      return Words.count(table.rowCount(), "row") + ": " + String.join(", ", table.columnNames());
    }
    int size =
        value instanceof Collection<?> items
            ? items.size()
            : value instanceof Map<?, ?> map
                ? map.size()
                : value != null && value.getClass().isArray() ? Array.getLength(value) : 0;
    if (size > 100) {
      return Words.count(size, "item");
    }
    return value != null && value.getClass().isHidden() ? "a lambda" : Values.text(value);
  }

  private @Nullable Result load(Source arguments) throws CompileError, ExecutionException {
    Path file = Libraries.existing(String.join(" ", Magic.words(arguments)), "%load FILE");
    if (!loading.add(file)) {
      throw new UserError(file + " loads itself.");
    }
    try {
      if (Files.size(file) > LOAD_LIMIT_BYTES) {
        throw new UserError(file + " is over 1 MB. Compile it to a jar and use %classpath.");
      }
      // JShell has no packages, and Windows editors may add a byte order mark.
      String code =
          Files.readString(file)
              .replaceFirst("^\uFEFF", "")
              .replaceFirst("(?m)^package [\\w.]+;", "");
      return shell.run(Source.of(file.getFileName().toString(), code));
    } catch (IOException e) {
      throw new UserError(file + " cannot be read as UTF-8 text: " + e);
    } finally {
      loading.remove(file);
    }
  }

  private Result help() throws ExecutionException {
    return shell.call(
        () -> {
          StringBuilder page =
              new StringBuilder(IOUtils.resourceToString("/kindling/jupyter/help.md", UTF_8));
          all.forEach(
              magic -> page.append("| `%s` | %s |\n".formatted(magic.usage(), magic.summary())));
          return new Result(Notebook.markdown(page.toString()));
        });
  }
}
