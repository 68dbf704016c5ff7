package kindling.repl;

import static kindling.repl.Cells.SHARED;
import static kindling.repl.Cells.check;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ShadowsTest {
  private final Shadows shadows = SHARED.repl.shadows();

  private void bar(String... names) {
    shadows.bar(declaration -> Set.of(names).contains(declaration.name()));
  }

  @AfterEach
  void allowAll() {
    bar();
  }

  @Test
  void onlyAMethodThatWouldBeCalledIsDropped() {
    check(
        """
        import static java.lang.Math.*;
        int floorMod(int a, int b) { return 99; }
        String floorDiv(int a, int b) { return ""; }
        String cbrt(String helper) { return "kept"; }
        String answer() { return cbrt(""); }
        """);
    bar("floorMod", "floorDiv", "cbrt");
    check(
        """
        cbrt(unknownName) ~~> cannot find symbol
        cbrt(8.0) * floorDiv(7, 2) ==> 6.0
        Stream.of(7).map(n -> floorMod(n, 2)).toList() ==> [1]
        """);
    assertThat(shadows.dropped())
        .extracting(Declaration::name)
        .containsExactly("floorDiv", "floorMod");
    bar();
    check("answer() ==> kept");
  }

  @Test
  void typesAndVariablesCannotHideLibraries() {
    check(
        """
        import static java.lang.Math.*;
        class Short { static final int MAX_VALUE = 0; }
        String java = ""; double PI = 3; int item = 5;
        """);
    bar("Short", "java", "PI", "item");
    check(
        """
        Short.MAX_VALUE ==> 32767
        java.util.Objects.isNull(null) ==> true
        Stream.of(1).map(item -> item * PI > 3).toList() ==> [true]
        """);
    bar();
    check("item ==> 5");
  }
}
