package kindling.grader.marking;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kindling.grader.marking.Mark.Status;

/**
 * Explains a graded run's failures by a second run, of the notebook as the student has it. That run
 * has seen no hidden line, so its messages can be shown whole. It is also what Run All gives, so
 * whatever passes only there is flagged.
 */
final class Feedback {
  private static final String ONLY_IN_GRADING =
      "This passes when your notebook is run from the top, but failed in grading. There, tests see"
          + " the given names as they were given, and none of your imports. Your instructor has been told.";

  private final List<String> flags;

  private final List<String> missingLibraries;

  private Feedback(Run graded) {
    this.flags = new ArrayList<>(graded.marks().flags());
    this.missingLibraries = graded.missingLibraries();
  }

  static Marks explain(Run run, Marks own) {
    Marks graded = run.marks();
    Feedback feedback = new Feedback(run);
    List<Mark> tests = new ArrayList<>();
    for (Mark test : graded.tests()) {
      tests.add(
          twin(test, own.tests())
              .filter(twin -> run.unexplained().contains(test.name()))
              .map(twin -> feedback.explain(test, twin))
              .map(feedback::withLibraries)
              .orElse(test));
    }
    return new Marks(tests, graded.answers(), feedback.flags, graded.holds());
  }

  private Mark withLibraries(Mark test) {
    String cause =
        "\nGrading has only the exercise's own libraries, and not "
            + String.join(", ", missingLibraries)
            + ".";
    boolean applies = !missingLibraries.isEmpty() && test.feedback().contains("CompileError");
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
              .map(
                  twin ->
                      check.withFeedback(
                          reason(test.name() + ", check \"" + check.name() + "\"", check, twin),
                          List.of()))
              .orElse(check));
    }
    if (!test.checks().isEmpty()) {
      return test.withFeedback(own.detail(), checks);
    }
    if (!test.failsVisibly()) {
      return test.withFeedback((own.detail() + "\n" + lastLine(test.feedback())).strip(), checks);
    }
    // A test that stopped outside any check has no checks of its own to show.
    List<String> parts = new ArrayList<>(List.of(reason(test.name(), test, own)));
    own.checks().stream()
        .filter(check -> check.status() == Status.FAILED)
        .forEach(check -> parts.add(check.name() + ": " + check.detail()));
    if (own.status() != Status.PASSED && !own.checks().isEmpty()) {
      parts.add(
          lastLine(test.feedback()) + " That was outside any check, so the test earns nothing.");
    }
    return test.withFeedback(String.join("\n", parts).strip(), checks);
  }

  private String reason(String name, Mark graded, Mark own) {
    if (own.status() != Status.PASSED) {
      return own.detail();
    }
    flags.add(
        "%s passes under Run All, but failed in grading: %s"
            .formatted(name, graded.detail().lines().findFirst().orElse("")));
    return ONLY_IN_GRADING;
  }

  private static String lastLine(String text) {
    return text.substring(text.lastIndexOf('\n') + 1);
  }
}
