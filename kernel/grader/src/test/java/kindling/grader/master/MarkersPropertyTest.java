package kindling.grader.master;

import static kindling.grader.Notebooks.answer;
import static kindling.grader.Notebooks.master;
import static kindling.grader.Notebooks.test;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** However markers are written, no secret line is released and no other line is lost. */
class MarkersPropertyTest {
  private static final int TRIALS = 2000;
  private static final List<String> STYLES =
      List.of("// %s", "//%s", "  /* %s */", "\t// === %s === ", "/// %s: part 2");
  private static final List<UnaryOperator<String>> SLIPS =
      List.of(
          line -> "",
          line -> line.replace("BEGIN", "begin").replace("END", "End"),
          line -> line.replace("N ", "N  ").replace("D ", "D_"),
          line -> line.replace(' ', '\u00a0'),
          line -> line.replace("BEGIN", "START").replace("END", "STOP"),
          line -> line.replace("TESTS", "TEST").replace("SOLUTION", "SOLUTON"),
          line -> "shown(); " + line,
          line -> line.replaceFirst(".*((BEGIN|END) [A-Z ]*[A-Z]).*", "/* $1 */ secret();"),
          line -> line + " " + line,
          line -> line + "\n" + line);

  private final Random random = new Random(1);

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private List<String> lines(String kind) {
    List<String> lines = new ArrayList<>();
    for (int region = random.nextInt(3); region >= 0; region--) {
      lines.add("shown(%d);".formatted(lines.size()));
      lines.add(any(STYLES).formatted("BEGIN " + kind));
      for (int count = random.nextInt(3); count > 0; count--) {
        lines.add(any(List.of("secret();", "  // secret", "secret(\"}\");", "")));
      }
      lines.add(any(STYLES).formatted("END " + kind));
    }
    return lines;
  }

  private Master masterWith(boolean isTest, List<String> lines) throws IOException {
    String source = String.join(any(List.of("\n", "\r\n", "\r")), lines);
    return master(isTest ? test("q", 1, source) : answer("q", source), test("t", 1, ""));
  }

  @Test
  void wellMarkedCellsLoseTheirSecretsAndNothingElse() throws IOException {
    for (int trial = 0; trial < TRIALS; trial++) {
      boolean isTest = random.nextBoolean();
      List<String> lines = lines(isTest ? "HIDDEN TESTS" : "SOLUTION");
      Master master = masterWith(isTest, lines);
      String released = StudentCopy.of(master, Map.of()).cells().get(0).source();
      assertThat(released)
          .as("%s", lines)
          .doesNotContain("secret", "BEGIN", "END")
          .containsSubsequence(lines.stream().filter(line -> line.startsWith("shown")).toList());
      List<Integer> secret = master.parts().get(0).regions().secretLines();
      for (int i = 0; i < lines.size(); i++) {
        String line = lines.get(i);
        assertThat(secret.contains(i + 1)).isEqualTo(line.isEmpty() || line.contains("secret"));
      }
    }
  }

  @Test
  void aSlipInAnyMarkerIsRefusedWithItsLine() {
    for (int trial = 0; trial < TRIALS; trial++) {
      boolean isTest = random.nextBoolean();
      List<String> lines = lines(isTest ? "HIDDEN TESTS" : "SOLUTION");
      String marker = any(lines.stream().filter(line -> line.matches(".*(BEGIN|END).*")).toList());
      lines.set(lines.indexOf(marker), any(SLIPS).apply(marker));
      assertThatThrownBy(() -> masterWith(isTest, lines), "%s", lines)
          .hasMessageStartingWith("hw.ipynb, cell 1, line ");
    }
  }
}
