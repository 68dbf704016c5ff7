package kindling.grader.marking;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import kindling.grader.kernel.Reply;
import kindling.grader.kernel.Reply.Check;
import kindling.grader.kernel.Reply.End;
import kindling.grader.marking.Mark.Status;
import kindling.grader.marking.Script.Author;
import kindling.grader.marking.Script.Item;
import kindling.grader.master.Master.Part;
import kindling.repl.JavaText;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads one run's replies in order, and gives points only where they show a pass. */
final class Marker {
  private static final int ANSWER_LIMIT = 30_000;
  private static final int TROUBLES_SHOWN = 3;
  private static final String NOT_ATTEMPTED = "NotAttempted";

  /**
   * A cell, other than a test, that did not finish.
   *
   * @param testsBefore how many tests had run
   */
  private record Trouble(Status status, String detail, String feedback, int testsBefore) {}

  private final @Nullable Map<Integer, List<Check>> expected;
  private final Discretion discretion;
  private final List<Mark> marks = new ArrayList<>();
  private final Map<String, String> answers = new HashMap<>();
  private final Set<String> flags = new LinkedHashSet<>();
  private final Set<String> unexplained = new HashSet<>();
  private final List<Trouble> troubles = new ArrayList<>();

  // About the cells that lead up to the next test.
  private final List<String> code = new ArrayList<>();
  private int questionStart;
  private boolean hasAnswer;
  private boolean attempted;

  /**
   * {@code expected} has the named checks of each test, by index. It is null for a run of the
   * visible tests, whose replies are believed.
   */
  Marker(@Nullable Map<Integer, List<Check>> expected) {
    this.expected = expected;
    this.discretion = new Discretion(expected != null);
  }

  Marks marks() {
    return new Marks(List.copyOf(marks), Map.copyOf(answers), List.copyOf(flags), List.of());
  }

  /** The tests whose failure the student could also see in their own notebook. */
  Set<String> unexplained() {
    return unexplained;
  }

  void read(Item item, Reply reply) {
    Part part = item.part();
    if (part != null && item.isTest()) {
      discretion.runs(part);
      marks.add(mark(part, reply));
      answers.put(part.name(), StringUtils.abbreviate(String.join("\n\n", code), ANSWER_LIMIT));
      code.clear();
      return;
    }
    if (part != null && part.isAnswer()) {
      attempted &= questionStart == marks.size();
      questionStart = marks.size();
      hasAnswer = true;
    }
    if (item.author() == Author.STUDENT) {
      code.add(item.source());
      attempted |= hasAnswer;
    }
    boolean isMeant = part != null && part.cell().mayFail() && reply.end() == End.THREW;
    if (reply.end() != End.FINISHED && !isMeant && !reply.error().equals(NOT_ATTEMPTED)) {
      noteTrouble(item, reply);
    }
  }

  private void noteTrouble(Item item, Reply reply) {
    boolean isOwn = item.author() == Author.STUDENT;
    String cell = isOwn ? "Your cell " + item.number() : "A cell that came with the exercise";
    String detail = cell + " did not finish. " + Surroundings.explained(reply.problem());
    troubles.add(
        new Trouble(status(reply), detail, discretion.ofCell(cell, reply, detail), marks.size()));
    if (!reply.end().leavesKernel() && reply.end() != End.NOT_RUN) {
      String name = isOwn ? "The student's cell " + item.number() : item.name();
      flags.add("%s was stopped and left out. %s".formatted(name, reply.problem()));
    }
  }

  private static Status status(Reply reply) {
    return switch (reply.end()) {
      case FINISHED -> Status.PASSED;
      case THREW -> reply.error().equals(NOT_ATTEMPTED) ? Status.NOT_ATTEMPTED : Status.FAILED;
      case TIMED_OUT -> Status.TIMED_OUT;
      case OUT_OF_MEMORY -> Status.OUT_OF_MEMORY;
      case DIED, KILLED -> Status.CRASHED;
      case NOT_RUN -> Status.NOT_RUN;
    };
  }

  private Mark mark(Part test, Reply reply) {
    boolean finished = reply.end() == End.FINISHED;
    double points = test.cell().points();
    if (!finished && reply.unfinished() == null) {
      return withTroubles(stoppedOutsideChecks(test, reply), reply);
    }
    List<Mark> checks =
        wanted(test, reply).stream().map(check -> mark(test, check, reply)).toList();
    double score = checks.stream().mapToDouble(Mark::score).sum();
    if (expected == null && finished && !checks.isEmpty()) {
      points = checks.stream().mapToDouble(Mark::points).sum();
    } else if (expected == null && JavaText.mask(test.cell().source()).isBlank()) {
      points = 0; // All of its checks are hidden.
    }
    Status status;
    if (!finished) {
      status = score > 0 ? Status.PARTLY_PASSED : status(reply);
      flags.add(
          "%s: the check \"%s\" did not finish. %s Only the checks that had passed before it count."
              .formatted(
                  test.name(),
                  reply.unfinished(),
                  reply.end() == End.THREW ? "It threw " + reply.error() + "." : reply.problem()));
    } else if (checks.stream().allMatch(check -> check.status() == Status.PASSED)) {
      status = Status.PASSED;
      score = points;
    } else {
      boolean begun =
          checks.stream()
              .anyMatch(
                  check ->
                      check.status() != Status.NOT_ATTEMPTED && check.status() != Status.PASSED);
      status = score > 0 ? Status.PARTLY_PASSED : begun ? Status.FAILED : Status.NOT_ATTEMPTED;
    }
    boolean visibly = checks.stream().anyMatch(Mark::failsVisibly);
    return withTroubles(
        new Mark(
            test.name(), status, score, points, "", "", discretion.hides(test), visibly, checks),
        reply);
  }

  private Mark stoppedOutsideChecks(Part test, Reply reply) {
    boolean hadPassed = reply.checks().stream().anyMatch(check -> check.error() == null);
    if (hadPassed || !reply.end().leavesKernel()) {
      flags.add(
          "%s earns nothing, as it stopped outside any check. %s"
              .formatted(test.name(), reply.problem().lines().findFirst().orElse("")));
    }
    String detail = Surroundings.explained(reply.problem());
    boolean visibly =
        !discretion.isOnHiddenLine(test, reply.problem())
            || reply.checks().stream().anyMatch(check -> mark(test, check, reply).failsVisibly());
    String feedback = discretion.ofTest(test, reply, detail);
    return new Mark(
        test.name(),
        status(reply),
        0,
        test.cell().points(),
        detail,
        feedback,
        discretion.hides(test),
        visibly,
        List.of());
  }

  private List<Check> wanted(Part test, Reply reply) {
    if (expected != null) {
      return Objects.requireNonNull(expected.get(test.index()));
    }
    List<Check> begun = new ArrayList<>(reply.checks());
    if (reply.unfinished() != null) {
      begun.add(new Check(reply.unfinished(), 0, 0, null, List.of()));
    }
    return begun;
  }

  private Mark mark(Part test, Check wanted, Reply reply) {
    boolean hidden = discretion.hides(test, wanted);
    List<Check> named =
        reply.checks().stream().filter(check -> check.name().equals(wanted.name())).toList();
    Check failed = named.stream().filter(check -> check.error() != null).findFirst().orElse(null);
    Status status = Status.PASSED;
    String detail = "";
    String feedback = "";
    if (reply.end() != End.FINISHED && wanted.name().equals(reply.unfinished())) {
      status = status(reply);
      detail = reply.problem();
      feedback = discretion.ofCell("It", reply, detail);
    } else if (named.isEmpty()) {
      status = Status.NOT_RUN;
    } else if (failed != null && NOT_ATTEMPTED.equals(failed.error())) {
      status = Status.NOT_ATTEMPTED;
    } else if (failed != null) {
      status = Status.FAILED;
      detail = Surroundings.explained(failed.problem());
      feedback = discretion.ofCheck(failed, detail);
    }
    boolean passed = status == Status.PASSED;
    boolean visibly = !passed && !hidden && !discretion.isOnHiddenLine(test, detail);
    return new Mark(
        wanted.name(),
        status,
        passed ? wanted.points() : 0,
        wanted.points(),
        detail,
        feedback,
        hidden,
        visibly,
        List.of());
  }

  /** A test often fails because a cell before it did, and then that is the better reason. */
  private Mark withTroubles(Mark own, Reply reply) {
    List<Trouble> near = troubles.stream().filter(t -> t.testsBefore >= questionStart).toList();
    // A name that the test lacks may have been due from an earlier question's cell.
    List<Trouble> causes =
        near.isEmpty()
                && reply.problem().matches("(?s)CompileError.*(cannot find symbol|you declare).*")
            ? troubles
            : near;
    Status status = own.status();
    if (status == Status.FAILED || status == Status.NOT_ATTEMPTED) {
      Status plain = hasAnswer && !attempted ? Status.NOT_ATTEMPTED : status;
      status =
          near.stream()
              .map(Trouble::status)
              .filter(s -> s != Status.FAILED)
              .findFirst()
              .orElse(plain);
    }
    String detail = told(causes.stream().map(Trouble::detail).toList(), own.detail());
    String feedback = told(causes.stream().map(Trouble::feedback).toList(), own.feedback());
    if (status == Status.PASSED) {
      feedback = "";
    } else if (status == Status.NOT_ATTEMPTED && near.isEmpty()) {
      feedback =
          attempted
              ? "It reached code that is still a stub, in this answer or in one that it needs."
              : "";
      detail = own.status() == status ? feedback : detail;
    } else if (own.failsVisibly() || !causes.isEmpty()) {
      unexplained.add(own.name());
    }
    return new Mark(
        own.name(),
        status,
        own.score(),
        own.points(),
        detail,
        feedback,
        own.hidden(),
        own.failsVisibly(),
        own.checks());
  }

  private static String told(List<String> causes, String own) {
    return (causes.stream().limit(TROUBLES_SHOWN).collect(joining("\n")) + "\n" + own).strip();
  }
}
