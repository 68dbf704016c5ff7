package kindling.repl;

import static kindling.repl.Cells.SHARED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random cells are put together from known statements, and must come apart into the same ones. */
class SplittingPropertyTest {
  private static final int TRIALS = 300;
  private static final List<String> STATEMENTS =
      List.of(
          "import static java.util.Map.*;",
          "int a = 1, b[] = {1, 2};",
          "Map<String, List<int[]>> m = new HashMap<>();",
          "var s = \"; // \\\" /* 😀\";",
          "var t = \"\"\"\n  a; \\\"\"\" }\n  \"\"\";",
          "char c = '\\'', d = '\"', e = ';';",
          "f(/* ; */ x -> { return x; }, int[]::new, String.class);",
          "df\n  .a() // ;\n  .<String>b();",
          "a = b < c ? (int) d >>> 2 : -e;",
          "i++;",
          "if (a) f(); else if (b) g(); else { h(); }",
          "if (o instanceof String s) f();",
          "for (int i = 0; i < 3; i++) f();",
          "outer: for (;;) { break outer; }",
          "do f(); while (a);",
          "while (a) {}",
          "try (var r = f(); var q = g()) {} catch (A | B e) {} finally {}",
          "switch (a) { case 1 -> f(); default -> {} }",
          "var v = switch (a) { default -> { yield 1; } };",
          "synchronized (a) {}",
          "{ f(); }",
          "assert a : \"b\";",
          "throw new Error();",
          "new Object() { int n; }.toString();",
          "Runnable r = () -> {};",
          "@SuppressWarnings({\"a\", \"b\"}) <T extends A & B> T f(T... t) throws E { return t; }",
          "record P(int x) { P {} }",
          "enum E { A, B; }",
          "sealed interface S permits P {}",
          "non-sealed class N implements S {}",
          "@interface Note { int n() default 1; }");
  private static final List<String> GAPS =
      List.of(" ", "\n", "\n\n\t", " // ; \" {\n", " /* ; ' } */ ", "\n/** a\n */\n");

  private final Random random = new Random(1);

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> split(String cell) {
    return SHARED.repl.split(Source.of("", cell)).stream().map(Source::text).toList();
  }

  @Test
  void eachStatementIsFoundWhateverLiesBetween() {
    for (int trial = 0; trial < TRIALS; trial++) {
      List<String> statements =
          Stream.concat(
                  Stream.generate(() -> any(STATEMENTS)).limit(random.nextInt(5)),
                  Stream.of(any(List.of("a", "f(b)", "\"}\"", "(int) a", "g();"))))
              .toList();
      String cell =
          statements.stream().map(each -> any(GAPS) + each).collect(Collectors.joining())
              + any(GAPS);
      assertThat(split(cell)).as("%s", cell).isEqualTo(statements);
    }
  }

  /** What does not compile must still reach the compiler, which says so. */
  @Test
  void noCodeIsLostFromADamagedCell() {
    List<String> slips = List.of("", "\"", "'", "\\", "{", "}", "(", ")", "#", "“", "/*", "\"\"\"");
    for (int trial = 0; trial < TRIALS; trial++) {
      StringBuilder text = new StringBuilder(any(STATEMENTS) + any(GAPS) + any(STATEMENTS));
      int at = random.nextInt(text.length());
      String cell = text.replace(at, at + random.nextInt(3), any(slips)).toString();
      assertThat(split(cell).stream().map(this::code).collect(Collectors.joining()))
          .as("%s", cell)
          .isEqualTo(code(cell));
    }
  }

  private String code(String text) {
    return JavaText.mask(text).replaceAll("[\\s;]", "");
  }
}
