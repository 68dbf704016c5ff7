package kindling.grader.marking;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kindling.grader.files.Cell.Role;
import kindling.grader.kernel.Reply;
import kindling.grader.kernel.Reply.Check;
import kindling.grader.kernel.Reply.End;
import kindling.grader.marking.Mark.Status;
import kindling.grader.marking.Script.Item;
import kindling.grader.master.Master.Part;
import kindling.repl.JavaText;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads one submission's replies in order, and gives points only where they show a pass.
 *
 * <p>Once hidden tests have run, any text from that kernel may carry their values, as the student's
 * code has seen them. From then on feedback is made only of fixed words and of visible lines.
 */
final class Marker {
  private static final int DETAIL_LIMIT = 3000;
  private static final String NOT_ATTEMPTED = "NotAttempted";
  private static final String SEE_FOR_YOURSELF = "Run it in your notebook to see why.";
  private static final Pattern FRAME = Pattern.compile("  (.+), line (\\d{1,5})(, in .*)?");

  /** Errors whose names may be shown, as a student's own could be named after a hidden value. */
  private static final Set<String> WELL_KNOWN =
      Set.of(
          "AnalysisException",
          "ArithmeticException",
          "ArrayIndexOutOfBoundsException",
          "ClassCastException",
          "CompileError",
          "ExitRefused",
          "ExtendedAnalysisException",
          "FrameException",
          "IllegalArgumentException",
          "IndexOutOfBoundsException",
          "NoSuchElementException",
          "NullPointerException",
          "NumberFormatException",
          "StackOverflowError",
          "StringIndexOutOfBoundsException");

  /** One of the student's cells that did not finish. */
  private record Trouble(Status status, String detail, String feedback) {}

  private final @Nullable Map<Integer, List<Check>> expected;
  private final List<Mark> marks = new ArrayList<>();
  private final Set<String> flags = new LinkedHashSet<>();

  // About the student's cells that lead up to the next test.
  private final List<Trouble> troubles = new ArrayList<>();
  private boolean hasAnswer;
  private boolean attempted;
  private boolean afterTest;

  private boolean hiddenHasRun;

  /** {@code expected} has the named checks of each test, by index; null to believe the replies. */
  Marker(@Nullable Map<Integer, List<Check>> expected) {
    this.expected = expected;
  }

  Marks marks() {
    return new Marks(List.copyOf(marks), List.copyOf(flags));
  }

  /** {@code name} is what the kernel called the cell. */
  void read(Item item, String name, Reply reply) {
    reply
        .dropped()
        .forEach(
            own ->
                flags.add(
                    "The student's own \"%s\" would have changed a test, so it was dropped."
                        .formatted(own.name())));
    Part part = item.part();
    if (part != null && part.role() == Role.TEST) {
      hiddenHasRun |= !part.regions().secretLines().isEmpty();
      marks.add(mark(part, name, reply));
      afterTest = true;
      return;
    }
    boolean isAnswer = part != null && part.isAnswer();
    if (isAnswer && afterTest) {
      troubles.clear();
      hasAnswer = false;
      attempted = false;
      afterTest = false;
    }
    hasAnswer |= isAnswer;
    attempted |= item.attempted() && (isAnswer || hasAnswer);
    if (reply.end() != End.FINISHED && !reply.error().equals(NOT_ATTEMPTED)) {
      String cell =
          item.number() > 0 ? "Your cell " + item.number() : "A cell that came with the exercise";
      String detail = "%s did not finish. %s".formatted(cell, reply.problem());
      troubles.add(
          new Trouble(
              status(reply),
              detail,
              isSafe(reply) ? detail : cell + " stopped with " + errorName(reply.error()) + "."));
      if (!reply.end().leavesKernel()) {
        flags.add(
            "%s was stopped and left out. %s"
                .formatted(
                    item.number() > 0 ? "The student's cell " + item.number() : name,
                    reply.problem()));
      }
    }
  }

  private boolean isSafe(Reply reply) {
    return !hiddenHasRun || reply.end() != End.THREW;
  }

  private static String errorName(String error) {
    return WELL_KNOWN.contains(error) ? error : "an error";
  }

  private static Status status(Reply reply) {
    return switch (reply.end()) {
      case FINISHED -> Status.PASSED;
      case THREW -> reply.error().equals(NOT_ATTEMPTED) ? Status.NOT_ATTEMPTED : Status.FAILED;
      case TIMED_OUT -> Status.TIMED_OUT;
      case OUT_OF_MEMORY -> Status.OUT_OF_MEMORY;
      case DIED, KILLED -> Status.CRASHED;
    };
  }

  private Mark mark(Part test, String name, Reply reply) {
    double points = test.cell().points();
    if (reply.end() != End.FINISHED) {
      String feedback = isSafe(reply) ? reply.problem() : whereItStopped(test, name, reply);
      return shortOfFull(test, status(reply), 0, points, reply.problem(), feedback, List.of());
    }
    List<Check> wanted =
        expected == null ? reply.checks() : Objects.requireNonNull(expected.get(test.index()));
    List<Mark> checks = wanted.stream().map(check -> mark(test, check, reply.checks())).toList();
    double score = checks.stream().mapToDouble(Mark::score).sum();
    if (expected == null && !checks.isEmpty()) {
      points = checks.stream().mapToDouble(Mark::points).sum();
    } else if (expected == null && JavaText.mask(test.cell().source()).isBlank()) {
      points = 0; // All of its checks are hidden.
    }
    if (checks.stream().allMatch(check -> check.status() == Status.PASSED)) {
      return new Mark(test.name(), Status.PASSED, points, points, "", "", false, checks);
    }
    boolean begun = checks.stream().anyMatch(check -> check.status() == Status.FAILED);
    Status status = score > 0 ? Status.PARTLY_PASSED : begun ? Status.FAILED : Status.NOT_ATTEMPTED;
    return shortOfFull(test, status, score, points, "", "", checks);
  }

  /** The student's code can report a check of the same name, but cannot take back the real one. */
  private Mark mark(Part test, Check wanted, List<Check> reported) {
    List<Check> named =
        reported.stream().filter(check -> check.name().equals(wanted.name())).toList();
    Check failed =
        named.isEmpty()
            ? new Check(wanted.name(), 0, "Error", "It did not run.")
            : named.stream().filter(check -> check.error() != null).findFirst().orElse(null);
    boolean hidden =
        !test.regions().secretLines().isEmpty()
            && !test.regions().visible().contains('"' + wanted.name() + '"');
    if (failed == null) {
      return plain(wanted, Status.PASSED, hidden);
    }
    String error = Objects.requireNonNull(failed.error());
    if (error.equals(NOT_ATTEMPTED)) {
      return plain(wanted, Status.NOT_ATTEMPTED, hidden);
    }
    String detail =
        brief(error.startsWith("Assertion") ? failed.message() : error + ": " + failed.message());
    String feedback =
        !hiddenHasRun
            ? detail
            : WELL_KNOWN.contains(error)
                ? "It stopped with " + error + "."
                : hidden ? "" : SEE_FOR_YOURSELF;
    return new Mark(
        wanted.name(), Status.FAILED, 0, wanted.points(), detail, feedback, hidden, List.of());
  }

  /** The mark of a check about which there is nothing to say. */
  private static Mark plain(Check check, Status status, boolean hidden) {
    double score = status == Status.PASSED ? check.points() : 0;
    return new Mark(check.name(), status, score, check.points(), "", "", hidden, List.of());
  }

  /** A test often fails because a cell before it did, and then that is the better reason. */
  private Mark shortOfFull(
      Part test,
      Status own,
      double score,
      double points,
      String detail,
      String feedback,
      List<Mark> checks) {
    Status status = own;
    if (own == Status.FAILED || own == Status.NOT_ATTEMPTED) {
      Status plain = hasAnswer && !attempted ? Status.NOT_ATTEMPTED : own;
      status =
          troubles.stream()
              .map(Trouble::status)
              .filter(cause -> cause != Status.FAILED)
              .findFirst()
              .orElse(plain);
    }
    if (status == Status.NOT_ATTEMPTED) {
      return new Mark(
          test.name(),
          status,
          score,
          points,
          own == status ? "" : brief(detail),
          "",
          false,
          checks);
    }
    Trouble first = troubles.isEmpty() ? new Trouble(status, "", "") : troubles.get(0);
    return new Mark(
        test.name(),
        status,
        score,
        points,
        brief(first.detail + "\n" + detail),
        brief(first.feedback + "\n" + feedback),
        false,
        checks);
  }

  private static String whereItStopped(Part test, String name, Reply reply) {
    List<String> lines = test.cell().source().lines().toList();
    int outermost = 0;
    for (String entry : reply.traceback()) {
      Matcher frame = FRAME.matcher(entry);
      if (frame.matches() && frame.group(1).equals(name)) {
        outermost = Integer.parseInt(frame.group(2));
      }
    }
    String how = WELL_KNOWN.contains(reply.error()) ? "stopped with " + reply.error() : "failed";
    if (test.regions().secretLines().contains(outermost)) {
      return "A hidden check " + how + ".";
    }
    return outermost < 1 || outermost > lines.size()
        ? "The test " + how + "."
        : "This line %s. %s\n    %s"
            .formatted(how, SEE_FOR_YOURSELF, lines.get(outermost - 1).strip());
  }

  private static String brief(String text) {
    return StringUtils.abbreviate(Reply.plain(text).strip(), DETAIL_LIMIT);
  }
}
