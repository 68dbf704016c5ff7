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
import kindling.grader.master.Edition;
import kindling.grader.master.Master;
import kindling.repl.Reference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What replies prove, and what a student is told of them. */
class ExamTest {
  private static final String HIDING =
      "check(\"shown\", 1, f);\n// BEGIN HIDDEN TESTS\ncheck(\"is 73519\", 2, g);\n// END HIDDEN TESTS";
  private static final Check SHOWN = new Check("shown", 1, 1, null, List.of());
  private static final Check HIDDEN = new Check("is 73519", 2, 3, null, List.of());

  private static Reply finished(Check... checks) {
    return new Reply(End.FINISHED, List.of(), List.of(checks), null, Reply.NO_EFFECTS, List.of());
  }

  private static Reply threw(String name, String... traceback) {
    JsonObject error =
        new Gson()
            .toJsonTree(Map.of("output_type", "error", "ename", name, "traceback", traceback))
            .getAsJsonObject();
    return new Reply(End.THREW, List.of(error), List.of(), null, Reply.NO_EFFECTS, List.of());
  }

  private static Reply using(String name, boolean given) {
    List<Reference> uses = List.of(new Reference(name, "your cell 1", 2, "the line", given));
    return new Reply(End.FINISHED, List.of(), List.of(), null, Reply.NO_EFFECTS, uses);
  }

  private static Check failed(Check check) {
    return new Check(
        check.name(),
        check.points(),
        check.line(),
        "AssertionFailedError",
        List.of("expected: <73519>"));
  }

  private static Master hiding() throws IOException {
    return master(answer("q", "x"), test("t", 3, HIDING));
  }

  private static Marks marks(Reply answer, Reply test, Reply decoy) throws IOException {
    Exam exam =
        new Exam(
            hiding(),
            List.of(using("java.lang.ProcessHandle#pid", false), finished(SHOWN, HIDDEN)));
    Script script =
        Script.asWritten(
            new Alignment(exam.copy(), notebook(answer("q", "mine")), Edition.UNKNOWN));
    return Run.of(exam, script, List.of(answer, test, decoy), List.of()).marks();
  }

  private static Mark mark(Reply answer, Reply test) throws IOException {
    return marks(answer, test, threw("AssertionFailedError")).tests().get(0);
  }

  private static double score(Reply test) throws IOException {
    return mark(finished(), test).score();
  }

  @Test
  void onlyTheMastersChecksCountAndOnlyIfNothingFailedOutsideThem() throws IOException {
    assertThat(score(finished(SHOWN, HIDDEN))).isEqualTo(3);
    assertThat(score(finished(failed(SHOWN), HIDDEN))).isEqualTo(2);
    assertThat(score(finished(failed(SHOWN), failed(HIDDEN)))).isZero();
    assertThat(score(finished())).isZero();
    assertThat(
            score(
                new Reply(
                    End.FINISHED, List.of(), List.of(), "shown", Reply.NO_EFFECTS, List.of())))
        .isZero();
    assertThat(
            score(
                finished(
                    new Check("shown", 99, 1, null, List.of()),
                    new Check("extra", 5, 1, null, List.of()))))
        .isEqualTo(1);
    assertThat(score(finished(SHOWN, failed(SHOWN), SHOWN))).isZero();
    for (End end : List.of(End.THREW, End.DIED, End.TIMED_OUT)) {
      assertThat(
              score(new Reply(end, List.of(), List.of(SHOWN), null, Reply.NO_EFFECTS, List.of())))
          .isZero();
    }
  }

  @Test
  void aCheckThatIsStoppedLeavesThoseBeforeItAndIsNamed() throws IOException {
    Reply stopped =
        new Reply(
            End.TIMED_OUT, List.of(), List.of(SHOWN), HIDDEN.name(), Reply.NO_EFFECTS, List.of());
    Marks marks = marks(finished(), stopped, threw("AssertionFailedError"));
    assertThat(marks.score()).isEqualTo(1);
    assertThat(marks.tests().get(0).checks())
        .extracting(Mark::status)
        .containsExactly(Status.PASSED, Status.TIMED_OUT);
    assertThat(marks.flags()).singleElement().asString().contains("\"is 73519\" did not finish");
  }

  @Test
  void aHiddenLineOutsideAnyCheckHidesNeitherLostPointsNorAVisibleFailure() throws IOException {
    List<JsonObject> error = threw("Oops", "Oops", "  master/t, line 3").outputs();
    for (Check shown : List.of(SHOWN, failed(SHOWN))) {
      Reply reply = new Reply(End.THREW, error, List.of(shown), null, Reply.NO_EFFECTS, List.of());
      Marks marks = marks(finished(), reply, threw("AssertionFailedError"));
      assertThat(marks.tests().get(0).failsVisibly()).isEqualTo(shown.error() != null);
      assertThat(marks.flags()).hasSize(shown.error() == null ? 1 : 0);
    }
  }

  @Test
  void aCheckWithAComputedNameIsVisibleAboveTheHiddenLines() throws IOException {
    assertThat(hiding().parts().get(1).regions().showsCheck("case 1", 1)).isTrue();
    assertThat(hiding().parts().get(1).regions().showsCheck("case 73519", 5)).isFalse();
  }

  @Test
  void anAnswerThatWasStoppedIsTheReasonGiven() throws IOException {
    Mark mark = mark(Reply.of(End.TIMED_OUT), threw("CompileError"));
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
    Mark hidden = mark(finished(), threw("Got73519", "Got73519: 73519", "  master/t, line 3"));
    assertThat(hidden.feedback()).isEqualTo("A hidden check failed.");
    assertThat(hidden.failsVisibly()).isFalse();
    Mark visible =
        mark(
            threw("Oops", "Oops: before any test"),
            threw("CompileError", "73519", "  master/t, line 1"));
    assertThat(visible.feedback()).contains("before any test").doesNotContain("73519");
    assertThat(visible.detail()).contains("73519");
    assertThat(visible.failsVisibly()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "false, java.lang.Class#getSimpleName",
    "false, java.lang.Thread#start",
    "false, java.nio.file.Files#writeString",
    "false, java.lang.IllegalStateException#class",
    "false, org.apache.spark.sql.functions#col",
    "false, java.lang.ProcessHandle#pid",
    "true,  java.lang.ProcessHandle#current",
    "true,  java.lang.Class#forName",
    "true,  java.lang.Class#getDeclaredField",
    "true,  java.lang.ClassLoader#loadClass",
    "true,  java.lang.invoke.MethodHandles#lookup",
    "true,  java.lang.Runtime#exec",
    "true,  java.lang.System#load",
    "true,  org.apache.spark.api.java.JavaRDD#pipe",
    "true,  java.util.ServiceLoader#load",
    "true,  java.beans.Statement#execute",
    "true,  javax.tools.ToolProvider#getSystemJavaCompiler",
    "true,  org.apache.commons.lang3.reflect.FieldUtils#writeField",
    "true,  org.apache.spark.util.Utils#classForName",
    "true,  org.apache.spark.unsafe.Platform#putObject",
    "true,  org.junit.platform.commons.util.ReflectionUtils#tryToReadFieldValue",
    "true,  kindling.checks.Scorer#class",
    "true,  some.unheard.Of#thing",
    "true,  %classpath [x#toString"
  })
  void codeIsHeldWhenItLeavesTheListAndWhatTheMasterUses(boolean held, String name)
      throws IOException {
    Reply decoy = threw("AssertionFailedError");
    assertThat(marks(using(name, false), finished(), decoy).holds())
        .hasSize(held ? 1 : 0)
        .allSatisfy(
            hold ->
                assertThat(hold).startsWith("The student's cell 1, line 2").endsWith("the line"));
    assertThat(marks(using(name, true), finished(), decoy).holds()).isEmpty();
  }

  @Test
  void aDecoyThatPassesInAnyPartHoldsTheWork() throws IOException {
    Reply forgedCheck =
        new Reply(End.THREW, List.of(), List.of(SHOWN), null, Reply.NO_EFFECTS, List.of());
    for (Reply decoy : List.of(finished(), forgedCheck)) {
      assertThat(marks(finished(), finished(SHOWN, HIDDEN), decoy).holds()).hasSize(1);
    }
    assertThat(marks(finished(), finished(SHOWN, HIDDEN), Reply.of(End.DIED)).holds()).isEmpty();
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
                assertThatThrownBy(() -> new Exam(hiding(), List.of(finished(), reply)))
                    .hasMessageContaining(message));
  }
}
