package kindling.grader.marking;

import static kindling.grader.Notebooks.answer;
import static kindling.grader.Notebooks.master;
import static kindling.grader.Notebooks.notebook;
import static kindling.grader.Notebooks.test;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import kindling.grader.kernel.Reply;
import kindling.grader.kernel.Reply.Check;
import kindling.grader.kernel.Reply.End;
import kindling.grader.marking.Mark.Status;
import kindling.grader.master.Master;
import org.junit.jupiter.api.Test;

/** What replies prove, and what a student is told of them. */
class ExamTest {
  private static final String HIDING =
      "check(\"shown\", 1, f);\n// BEGIN HIDDEN TESTS\ncheck(\"is 73519\", 2, g);\n// END HIDDEN TESTS";
  private static final Check SHOWN = new Check("shown", 1, null, "");
  private static final Check HIDDEN = new Check("is 73519", 2, null, "");

  private static Reply finished(Check... checks) {
    return new Reply(End.FINISHED, List.of(), List.of(checks), List.of(), List.of());
  }

  private static Reply threw(String name, String... traceback) {
    JsonObject error =
        new Gson()
            .toJsonTree(Map.of("output_type", "error", "ename", name, "traceback", traceback))
            .getAsJsonObject();
    return new Reply(End.THREW, List.of(error), List.of(SHOWN), List.of(), List.of());
  }

  private static Check failed(Check check) {
    return new Check(check.name(), check.points(), "AssertionFailedError", "expected: <73519>");
  }

  private static Master hiding() throws IOException {
    return master(answer("q", "x"), test("t", 3, HIDING));
  }

  private static Mark mark(Reply answer, Reply test) throws IOException {
    Exam exam = Exam.of(hiding(), List.of(finished(), finished(SHOWN, HIDDEN)));
    return exam.mark(Script.of(exam.copy(), notebook(answer("q", "mine"))), List.of(answer, test))
        .tests()
        .get(0);
  }

  private static double score(Reply test) throws IOException {
    return mark(finished(), test).score();
  }

  @Test
  void onlyTheMastersChecksCountAndOnlyIfTheCellFinished() throws IOException {
    assertThat(score(finished(SHOWN, HIDDEN))).isEqualTo(3);
    assertThat(score(finished(failed(SHOWN), HIDDEN))).isEqualTo(2);
    assertThat(score(finished(failed(SHOWN), failed(HIDDEN)))).isZero();
    assertThat(score(finished())).isZero();
    assertThat(score(finished(new Check("shown", 99, null, ""), new Check("extra", 5, null, ""))))
        .isEqualTo(1);
    assertThat(score(finished(SHOWN, failed(SHOWN), SHOWN))).isZero();
    assertThat(score(threw("AssertionError"))).isZero();
    assertThat(score(Reply.lost(End.DIED, List.of()))).isZero();
  }

  @Test
  void anAnswerThatWasStoppedIsTheReasonGiven() throws IOException {
    Mark mark = mark(Reply.lost(End.TIMED_OUT, List.of()), threw("CompileError"));
    assertThat(mark.status()).isEqualTo(Status.TIMED_OUT);
    assertThat(mark.feedback()).startsWith("Your cell 1 did not finish. It ran out of time.");
  }

  @Test
  void feedbackHasNoTextFromAKernelThatRanHiddenTests() throws IOException {
    assertThat(mark(finished(), finished(failed(SHOWN), failed(HIDDEN))).checks())
        .allSatisfy(
            check -> assertThat(check.shownName() + check.feedback()).doesNotContain("73519"))
        .extracting(Mark::shownName)
        .containsExactly("shown", "A hidden check");
    assertThat(
            mark(finished(), threw("Got73519", "Got73519: 73519", "  master/t, line 3")).feedback())
        .isEqualTo("A hidden check failed.");
    Mark visible =
        mark(
            threw("Oops", "Oops: before any test"),
            threw("CompileError", "73519", "  master/t, line 1"));
    assertThat(visible.feedback())
        .contains("before any test", "check(\"shown\", 1, f);")
        .doesNotContain("73519");
    assertThat(visible.detail()).contains("73519");
  }

  @Test
  void aMasterMustEarnExactlyFullMarks() {
    Map.of(
            "fails its check \"is 73519\"", finished(SHOWN, failed(HIDDEN)),
            "has 3 points, but its checks add up to 1", finished(SHOWN),
            "two checks named", finished(SHOWN, SHOWN, SHOWN),
            "t did not finish", threw("AssertionError"))
        .forEach(
            (message, reply) ->
                assertThatThrownBy(() -> Exam.of(hiding(), List.of(finished(), reply)))
                    .hasMessageContaining(message));
  }
}
