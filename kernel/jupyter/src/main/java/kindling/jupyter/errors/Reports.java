package kindling.jupyter.errors;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kindling.frames.FrameException;
import kindling.jupyter.display.Values;
import kindling.jupyter.protocol.CellFailure;
import kindling.repl.CellLine;
import kindling.repl.CompileError;
import kindling.repl.CompileError.Problem;
import kindling.repl.Source;
import kindling.repl.runtime.Interrupted;
import kindling.repl.runtime.Names;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.AnalysisException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Writes the report of a failed cell. It keeps each cell's text, to quote the lines that threw. */
public final class Reports {
  private static final int MESSAGE_LIMIT = 10_000;
  private static final int FRAME_LIMIT = 12;
  private static final int PROBLEM_LIMIT = 3;

  private static final Pattern MADE_AT =
      Pattern.compile("\"(\\w+)\" was called from\\n.*\\(([^:()]+):(\\d{1,4})\\)");

  private final Map<String, String> cells = new HashMap<>();

  /** Remembers a cell or a loaded file. */
  public void remember(Source source) {
    cells.put(source.cell(), source.whole());
  }

  /** Each problem with its line and a caret. */
  public CellFailure of(CompileError error) {
    Problem first = error.problems().get(0);
    // After a syntax error the parser's further complaints are mostly echoes.
    int shown = first.code().contains("cant.resolve") ? PROBLEM_LIMIT : 1;
    List<String> lines = new ArrayList<>();
    for (Problem problem : error.problems().stream().limit(shown).toList()) {
      Source statement = problem.statement();
      int line = statement.line(problem.position());
      String text = line(statement.whole(), line);
      String indent = StringUtils.left(text, statement.column(problem.position()));
      lines.add(headline("CompileError", tidy(problem.message())));
      lines.add("  " + statement.cell() + ", line " + line);
      lines.add("    " + text);
      lines.add("    " + indent.replaceAll("[^\t]", " ") + bold("^"));
    }
    Hints.forProblem(first.message(), first.statement().text(), first.position())
        .ifPresent(hint -> lines.add(hint(hint)));
    return new CellFailure("CompileError", tidy(first.message()), lines);
  }

  /** The compiler's message without package names, unless they tell two classes apart. */
  private static String tidy(String message) {
    // The reasons why each of many overloads does not fit help nobody.
    String brief =
        message.replaceAll(
            "(?s)(?<=\\))\\n\\s+(method|constructor) .* is not applicable.*|\\s*location: class\\s*$",
            "");
    return brief.contains("tablesaw.api.Row") ? brief : Values.withoutPackages(brief);
  }

  /**
   * The root cause, then what wrapped it, then the user's own lines.
   *
   * @param explain gives a better message for an exception that the REPL understands
   */
  public CellFailure of(Throwable thrown, Function<Throwable, @Nullable String> explain) {
    List<Throwable> chain = new ArrayList<>(ExceptionUtils.getThrowableList(thrown));
    Collections.reverse(chain);
    // Frames attach a stack overflow or a lack of memory, as Spark would end the JVM on such a
    // cause.
    Stream.of(chain.get(0).getSuppressed())
        .filter(VirtualMachineError.class::isInstance)
        .findFirst()
        .ifPresent(hidden -> chain.add(0, hidden));
    Throwable root = chain.get(0);
    if (root instanceof UserError || root instanceof Interrupted) {
      String name = root instanceof UserError ? "Error" : "Interrupted";
      return new CellFailure(name, message(root), List.of(headline(name, message(root))));
    }
    LoggerFactory.getLogger(Reports.class).warn("A cell failed", thrown);
    String explained = explain.apply(root);
    String name = explained != null ? "CompileError" : simpleName(root);
    String message = explained != null ? explained : message(root);
    Set<String> lines = new LinkedHashSet<>(List.of(headline(name, message)));
    for (Throwable wrapper : chain.subList(1, chain.size())) {
      String text = message(wrapper);
      if (wrapper instanceof FrameException) {
        lines.add(text.replace(": " + name + ": " + message, ".").replace(": " + message, "."));
      } else if (!isEcho(text, root)) {
        lines.add("inside " + simpleName(wrapper) + ": " + text.lines().findFirst().orElse(""));
      }
    }
    List<String> report = new ArrayList<>(lines);
    report.addAll(frames(chain));
    advice(root, message).ifPresent(advice -> report.add(hint(advice)));
    return new CellFailure(name, message, report);
  }

  /** Whether a wrapper's message only repeats its cause or says that a job failed. */
  private static boolean isEcho(String message, Throwable root) {
    return message.isEmpty()
        || message.contains(Names.asWritten(root.getClass().getName()))
        || message.matches(
            "(?s)(Job aborted|Exception thrown in awaitResult|\\[FAILED_EXECUTE_UDF|Multiple failures).*");
  }

  private static String simpleName(Throwable thrown) {
    String name = thrown.getClass().getSimpleName();
    return name.isEmpty() ? thrown.getClass().getSuperclass().getSimpleName() : name;
  }

  private static String message(Throwable thrown) {
    String message = Objects.requireNonNullElse(thrown.getMessage(), "");
    // The full message ends in a plan, which is noise, or in the query with a caret, which is not.
    if (thrown instanceof AnalysisException analysis && !message.contains("== SQL ==")) {
      message = analysis.getSimpleMessage();
    }
    message = StringUtils.substringBefore(message, "\nSerialization stack:");
    message = StringUtils.substringBefore(message, "\n== DataFrame ==");
    return Names.asWritten(StringUtils.abbreviate(message, MESSAGE_LIMIT)).strip();
  }

  /** The cell lines on the way to the throw, innermost first. Library frames are left out. */
  private List<String> frames(List<Throwable> chain) {
    Set<CellLine> own = new LinkedHashSet<>();
    for (Throwable thrown : chain) {
      // A built-in fails long after the call that made it, and Spark's message says where that was.
      Matcher made = MADE_AT.matcher(String.valueOf(thrown.getMessage()));
      if (made.find() && cells.containsKey(made.group(2))) {
        own.add(new CellLine(made.group(2), Integer.parseInt(made.group(3)), made.group(1)));
      }
      for (StackTraceElement frame : thrown.getStackTrace()) {
        Optional.ofNullable(CellLine.of(frame)).ifPresent(own::add);
      }
    }
    List<String> lines = new ArrayList<>();
    for (CellLine frame : own.stream().limit(FRAME_LIMIT).toList()) {
      String method = frame.method().isEmpty() ? "" : ", in " + frame.method();
      lines.add("  " + frame.cell() + ", line " + frame.line() + method);
      lines.add("    " + line(cells.getOrDefault(frame.cell(), ""), frame.line()).strip());
    }
    if (own.size() > FRAME_LIMIT) {
      lines.add("  and " + (own.size() - FRAME_LIMIT) + " more");
    }
    return lines;
  }

  private static Optional<String> advice(Throwable root, String message) {
    if (root instanceof StackOverflowError) {
      return Optional.of("A method calls itself without end, or too deeply. Check its base case.");
    }
    if (root instanceof OutOfMemoryError) {
      return Optional.of(
          "The kernel's %,d MB are full. Set large variables to null, collect less, or raise KINDLING_MEMORY."
              .formatted(Runtime.getRuntime().maxMemory() >> 20));
    }
    if (message.matches(
        "(?s).*(stopped SparkContext|SparkContext was shut down|SparkContext.dagScheduler).*")) {
      return Optional.of(
          "This was made in a Spark session that has ended. Run the cell that made it again.");
    }
    if (message.matches("(?s)class java.lang.\\w+ cannot be cast to class java.lang.\\w+ .*")) {
      return Optional.of(
          "A Row's getter must match its column's type: getInt for int, getLong for bigint, getDouble for double.");
    }
    if (message.startsWith("[UNRESOLVED_COLUMN") && message.contains("line 1 pos")) {
      return Optional.of(
          "If you meant text and not a column, put it in single quotes: level = 'error'.");
    }
    if (message.matches("(?s)class (\\S+) cannot be cast to class \\1 .*")) {
      return Optional.of(
          "The object was made before its class changed. Run the cell that made it again.");
    }
    return Optional.empty();
  }

  private static String line(String text, int number) {
    return text.lines().skip(number - 1L).findFirst().orElse("");
  }

  private static String headline(String name, String message) {
    return bold(name) + (message.isEmpty() ? "" : ": " + message);
  }

  private static String hint(String text) {
    return bold("Hint:") + " " + text;
  }

  /** Not red, which cannot be read on the dark theme's red ground. */
  private static String bold(String text) {
    return "\u001b[1m" + text + "\u001b[0m";
  }
}
