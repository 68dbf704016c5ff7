package kindling.jupyter;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kindling.checks.NotAttempted;
import kindling.checks.Scorer;
import kindling.checks.Scorer.Outcome;
import kindling.jupyter.protocol.CellFailure;
import kindling.repl.JavaText;
import org.jspecify.annotations.Nullable;

/** Shows how a cell's checks ended, and tells an exercise that is not begun from a broken one. */
final class Exercises {
  /**
   * A named check that finished.
   *
   * @param error the name of what it threw; null if it passed
   * @param traceback the report of what it threw
   */
  record Check(String name, double points, @Nullable String error, List<String> traceback) {}

  /** Hears of each check as it happens, on the thread that runs it. */
  interface Watcher {
    void begins(String name);

    void ends(Check check);
  }

  private static final int CHECKS_A_CELL = 1000;
  private static final String NOT_ATTEMPTED = NotAttempted.class.getSimpleName();
  private static final Pattern ASSIGNED =
      Pattern.compile("([\\p{L}_$][\\p{L}\\d_$]*)\\s*=(?!=)|%%sql +(\\w+)");
  private static final Pattern MISSING =
      Pattern.compile("(?:symbol:|you declare)\\s+variable ([\\p{L}\\d_$]+)");
  private static final Pattern VARIABLE = Pattern.compile("(?<![\\w$.])[\\w$]++(?!\\s*\\()");
  private static final Pattern SQL_STUB =
      Pattern.compile("\\s*%%sql.*\\s*-- YOUR CODE HERE\\s*(--.*\\s*)*");

  /** The kernel's own stream, whatever a cell later puts in its place. */
  private final PrintStream out = System.out;

  private final Function<Throwable, CellFailure> reports;
  private final List<Check> checks = new ArrayList<>();
  private final List<Watcher> watchers = new CopyOnWriteArrayList<>();

  /** Variables that a stub kept from being declared. */
  private final Set<String> awaited = new HashSet<>();

  Exercises(Function<Throwable, CellFailure> reports) {
    this.reports = reports;
    Scorer.reportTo(name -> watchers.forEach(watcher -> watcher.begins(name)), this::add);
  }

  void watch(Watcher watcher) {
    watchers.add(watcher);
  }

  synchronized void beginCell(String code) throws CellFailure {
    checks.clear();
    awaited.removeAll(assigned(code));
    if (SQL_STUB.matcher(code).matches()) {
      throw explain(
          code,
          new CellFailure(
              NOT_ATTEMPTED, "Write your query where it says YOUR CODE HERE.", List.of()));
    }
  }

  private synchronized void add(Outcome outcome) {
    if (checks.size() == CHECKS_A_CELL) {
      throw new IllegalStateException("A cell can have up to " + CHECKS_A_CELL + " checks.");
    }
    CellFailure failure = outcome.failure() == null ? null : reports.apply(outcome.failure());
    Check check =
        failure == null
            ? new Check(outcome.name(), outcome.points(), null, List.of())
            : new Check(outcome.name(), outcome.points(), failure.name(), failure.traceback());
    checks.add(check);
    watchers.forEach(watcher -> watcher.ends(check));
    if (failure == null) {
      out.println("\u001b[32mPassed\u001b[0m: " + outcome.name());
    } else if (failure.name().equals(NOT_ATTEMPTED)) {
      out.println("\u001b[33mNot attempted\u001b[0m: " + outcome.name());
    } else {
      String detail =
          failure.name().startsWith("Assertion") ? failure.value() : failure.getMessage();
      out.print(
          "\u001b[31mFailed\u001b[0m: " + outcome.name() + "\n" + String.valueOf(detail).indent(4));
    }
  }

  /**
   * The cell's result if it ran checks. Its text is a bare number, which nbgrader takes as points.
   */
  synchronized @Nullable DisplayData score() {
    if (checks.isEmpty()) {
      return null;
    }
    String earned = sum(checks.stream().filter(check -> check.error == null).toList());
    DisplayData score = new DisplayData(earned);
    score.putMarkdown("**Points: %s of %s**".formatted(earned, sum(checks)));
    return score;
  }

  private static String sum(List<Check> some) {
    return some.stream()
        .map(check -> BigDecimal.valueOf(check.points))
        .reduce(BigDecimal.ZERO, BigDecimal::add)
        .stripTrailingZeros()
        .toPlainString();
  }

  /** The failure as it is, unless all that is wrong is that a stub has not been filled in. */
  synchronized CellFailure explain(String code, CellFailure failure) {
    String message = failure.value();
    // If a library has a name that a stub kept from being declared, the error is only about types.
    String quoted = failure.traceback().size() > 2 ? failure.traceback().get(2) : "";
    Optional<String> missing =
        Stream.concat(
                MISSING.matcher(message).results().map(name -> name.group(1)),
                VARIABLE.matcher(JavaText.mask(quoted)).results().map(MatchResult::group))
            .filter(awaited::contains)
            .findFirst();
    if (failure.name().equals("CompileError") && missing.isPresent()) {
      message = missing.get() + " has no value until you write the answer above and run its cell.";
    } else if (!failure.name().equals(NOT_ATTEMPTED)) {
      return failure;
    }
    awaited.addAll(assigned(code));
    return new CellFailure(
        NOT_ATTEMPTED, message, List.of("\u001b[1;33mNot attempted\u001b[0m: " + message));
  }

  private static List<String> assigned(String code) {
    return ASSIGNED
        .matcher(JavaText.mask(code))
        .results()
        .map(name -> name.group(name.group(1) != null ? 1 : 2))
        .toList();
  }
}
