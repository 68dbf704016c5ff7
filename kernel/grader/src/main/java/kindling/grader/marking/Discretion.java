package kindling.grader.marking;

import java.util.Set;
import java.util.regex.Pattern;
import kindling.grader.kernel.Reply;
import kindling.grader.kernel.Reply.Check;
import kindling.grader.kernel.Reply.End;
import kindling.grader.master.Master.Part;

/**
 * What a student may be told of a run. Once a hidden line has run, any text from that kernel may
 * carry its values, as the student's code has seen them. From then on only fixed words are told.
 */
final class Discretion {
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

  private final boolean runsHiddenLines;
  private boolean hiddenHasRun;

  Discretion(boolean runsHiddenLines) {
    this.runsHiddenLines = runsHiddenLines;
  }

  void runs(Part test) {
    hiddenHasRun |= hides(test);
  }

  boolean hides(Part test) {
    return runsHiddenLines && !test.regions().secretLines().isEmpty();
  }

  boolean hides(Part test, Check check) {
    return hides(test) && !test.regions().showsCheck(check.name(), check.line());
  }

  /** Whether the report of an error has a hidden line of the test among its frames. */
  boolean isOnHiddenLine(Part test, String report) {
    Pattern frame =
        Pattern.compile("(?m)^  " + Pattern.quote(Exam.name(test)) + ", line (\\d{1,5})\\b");
    return hides(test)
        && frame
            .matcher(report)
            .results()
            .map(found -> Integer.valueOf(found.group(1)))
            .anyMatch(test.regions().secretLines()::contains);
  }

  private boolean isSafe(Reply reply) {
    return !hiddenHasRun || reply.end() != End.THREW;
  }

  String ofCell(String subject, Reply reply, String detail) {
    return isSafe(reply) ? detail : subject + " " + how(reply.error()) + ".";
  }

  String ofTest(Part test, Reply reply, String detail) {
    return ofCell(
        isOnHiddenLine(test, reply.problem()) ? "A hidden check" : "The test", reply, detail);
  }

  String ofCheck(Check check, String detail) {
    String error = String.valueOf(check.error());
    return !hiddenHasRun ? detail : WELL_KNOWN.contains(error) ? "It " + how(error) + "." : "";
  }

  private static String how(String error) {
    return WELL_KNOWN.contains(error) ? "stopped with " + error : "failed";
  }
}
