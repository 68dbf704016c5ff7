package kindling.grader.marking;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kindling.grader.marking.Mark.Status;

/**
 * Explains a graded run's failures by a second run, of the notebook as the student has it. That run
 * has seen no hidden line, so its messages can be shown whole. It is also what Run All gives, so
 * whatever passes in only one of the two is flagged.
 */
final class Feedback {
  private static final String ONLY_IN_GRADING =
      """
      This passes when your notebook is run from the top, but failed in grading. There, tests and \
      read-only cells have the instructor's text, see the given names as they were given, and see \
      none of your imports. Your instructor has been told.""";

  private final Run run;
  private final List<String> flags;
  private final List<String> holds;

  private Feedback(Run run) {
    this.run = run;
    this.flags = new ArrayList<>(run.marks().flags());
    this.holds = new ArrayList<>(run.marks().holds());
  }

  static Marks explain(Run run, Marks own) {
    Feedback feedback = new Feedback(run);
    List<Mark> tests = new ArrayList<>();
    for (Mark test : run.marks().tests()) {
      Optional<Mark> twin = twin(test, own.tests());
      twin.ifPresent(there -> feedback.noteHelp(test, there));
      tests.add(
          twin.filter(there -> run.unexplained().contains(test.name()))
              .map(there -> feedback.withLibraries(feedback.explain(test, there)))
              .orElse(test));
    }
    return new Marks(tests, run.marks().answers(), feedback.flags, feedback.holds);
  }

  /** Putting a given value back is fair to a trial, but hides that an answer damaged its input. */
  private void noteHelp(Mark test, Mark own) {
    List<String> restored = run.restoredFor(test.name());
    boolean failsOnlyThere =
        (test.status() == Status.PASSED && own.status() != Status.PASSED)
            || test.checks().stream()
                .filter(check -> check.status() == Status.PASSED)
                .flatMap(check -> twin(check, own.checks()).stream())
                .anyMatch(there -> there.status() != Status.PASSED);
    if (failsOnlyThere && !restored.isEmpty()) {
      (restored.stream().anyMatch(run::isChangedByAnAnswer) ? holds : flags)
          .add(
              "%s fails under Run All, but passed in grading.%s"
                  .formatted(test.name(), difference(test)));
    }
  }

  private String difference(Mark test) {
    List<String> restored = run.restoredFor(test.name());
    return restored.isEmpty()
        ? ""
        : " The student changed the given \"%s\", and the test saw it as it was given."
            .formatted(String.join("\" and \"", restored));
  }

  private Mark withLibraries(Mark test) {
    String missing = String.join(", ", run.missingLibraries());
    String cause = "\nGrading has only the exercise's own libraries, and not " + missing + ".";
    boolean applies = !missing.isEmpty() && test.feedback().contains("CompileError");
    return applies ? test.withFeedback(test.feedback() + cause, test.checks()) : test;
  }

  private static Optional<Mark> twin(Mark mark, List<Mark> others) {
    return others.stream()
        .filter(other -> other.name().equals(mark.name()) && other.status() != Status.NOT_RUN)
        .findFirst();
  }

  private Mark explain(Mark test, Mark own) {
    List<Mark> checks = new ArrayList<>();
    for (Mark check : test.checks()) {
      checks.add(
          twin(check, own.checks())
              .or(() -> Optional.of(own).filter(whole -> whole.status() == Status.PASSED))
              .filter(twin -> check.status() == Status.FAILED && check.failsVisibly())
              .map(twin -> check.withFeedback(reason(test, check, twin), List.of()))
              .orElse(check));
    }
    if (!test.checks().isEmpty()) {
      return test.withFeedback(own.detail(), checks);
    }
    if (!test.failsVisibly()) {
      return test.withFeedback((own.detail() + "\n" + lastLine(test.feedback())).strip(), checks);
    }
    // A test that stopped outside any check has no checks of its own to show.
    List<String> parts = new ArrayList<>(List.of(reason(test, test, own)));
    own.checks().stream()
        .filter(check -> check.status() == Status.FAILED)
        .forEach(check -> parts.add(check.name() + ": " + check.detail()));
    if (own.status() != Status.PASSED && !own.checks().isEmpty()) {
      parts.add(
          lastLine(test.feedback()) + " That was outside any check, so the test earns nothing.");
    }
    return test.withFeedback(String.join("\n", parts).strip(), checks);
  }

  /** {@code graded} is the test or one of its checks. */
  private String reason(Mark test, Mark graded, Mark own) {
    if (own.status() != Status.PASSED) {
      return own.detail();
    }
    flags.add(
        "%s%s passes under Run All, but failed in grading.%s %s"
            .formatted(
                test.name(),
                graded.equals(test) ? "" : ", check \"" + graded.name() + "\"",
                difference(test),
                graded.detail().lines().findFirst().orElse("")));
    return ONLY_IN_GRADING;
  }

  private static String lastLine(String text) {
    return text.substring(text.lastIndexOf('\n') + 1);
  }
}
