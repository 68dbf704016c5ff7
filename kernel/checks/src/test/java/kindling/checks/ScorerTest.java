package kindling.checks;

import static kindling.checks.Checks.check;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.fail;

import java.util.ArrayList;
import java.util.List;
import kindling.checks.Scorer.Outcome;
import org.junit.jupiter.api.Test;

class ScorerTest {
  @Test
  void onlyOutermostChecksThatFinishAreReported() {
    assertThatThrownBy(() -> check("no kernel", 1, () -> fail("seen"))).hasMessage("seen");
    List<Outcome> outcomes = new ArrayList<>();
    List<String> begun = new ArrayList<>();
    Scorer.reportTo(begun::add, outcomes::add);
    assertThatThrownBy(() -> Scorer.reportTo(name -> {}, outcome -> {}))
        .isInstanceOf(IllegalStateException.class);

    check("passes", 1, () -> check("free points", 100, () -> {}));
    check("fails inside", 1, () -> check("inner", 1, () -> fail("no")));
    check("stub", 1, () -> assertThrows(Exception.class, Checks::todo));
    assertThatThrownBy(
            () ->
                check(
                    "heap",
                    1,
                    () -> {
                      throw new OutOfMemoryError();
                    }))
        .isInstanceOf(OutOfMemoryError.class);
    assertThatThrownBy(() -> check("negative", -1, () -> {}))
        .hasMessageContaining("zero or more points");

    assertThat(begun).containsExactly("passes", "fails inside", "stub", "heap");
    assertThat(outcomes)
        .extracting(Outcome::name)
        .containsExactly("passes", "fails inside", "stub");
    assertThat(outcomes.get(0).failure()).isNull();
    assertThat(outcomes.get(1).failure()).hasMessage("no");
    assertThat(outcomes.get(2).failure()).hasRootCauseInstanceOf(NotAttempted.class);
  }

  @Test
  void hintsComeOneAtATime() {
    HintBook book = new HintBook();
    assertThat(book.next("q")).startsWith("No hints are loaded.");
    book.load("q", "YQpi");
    assertThat(book.next("q")).isEqualTo("Hint 1 of 2: a\nRun this again for the next one.");
    assertThat(List.of(book.next("q"), book.next("q")))
        .containsOnly("Hint 1 of 2: a\nHint 2 of 2: b");
    assertThat(book.next("r")).endsWith("These have some: q.");
  }
}
