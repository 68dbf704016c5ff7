package kindling.jupyter.magics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kindling.jupyter.spark.SqlText;
import kindling.repl.Source;
import org.junit.jupiter.api.Test;

/** Random text is put together from known parts, and must come apart into the same ones. */
class MagicsPropertyTest {
  private static final int TRIALS = 2000;
  private static final List<String> KNOWN =
      List.of("%time", "%classpath", "%spark", "%vars", "%%sql");
  private static final List<String> JAVA =
      List.of(
          "f();",
          "int r = 7\n%b;",
          "int r = 7\n  %time;",
          "int r = 7\n% time;",
          "/*\n%vars\n*/ g();",
          "g(); /* %vars\n*/",
          "var s = \"\"\"\n%vars\n\\\"\"\"\n%time\"\"\";",
          "var s = \"/*\";",
          "var c = '\"';",
          "g(); // \" /* \u2028%vars",
          "void g() {\n}");
  private static final List<String> MAGICS =
      List.of(
          "%vars",
          "%mispelt x",
          "%classpath lib/*.jar",
          "%classpath Ann's.jar",
          "%classpath \"a b/*\" */",
          "%spark master=spark://host:7077",
          "%time f(\"😀\u2028\") // \"\"\"",
          "%time\tx % y");

  private final Random random = new Random(1);

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String soup(String... parts) {
    return Stream.generate(() -> any(List.of(parts)))
        .limit(random.nextInt(20))
        .collect(Collectors.joining());
  }

  private static List<Piece> pieces(String cell) {
    return Piece.of(Source.of("", cell), KNOWN);
  }

  @Test
  void everyMagicAndAllTheJavaBetweenIsFound() {
    for (int trial = 0; trial < TRIALS; trial++) {
      List<String> parts = new ArrayList<>();
      StringBuilder cell = new StringBuilder(any(List.of("", "\n", " ")));
      boolean java = random.nextBoolean();
      for (int count = 1 + random.nextInt(6); count > 0; count--) {
        parts.add(any(java ? JAVA : MAGICS));
        cell.append(parts.get(parts.size() - 1)).append(any(List.of("\n", "\n\n", " \n\t")));
        java = !java && random.nextBoolean();
      }
      assertThat(pieces(cell.toString()))
          .as("%s", cell)
          .map(piece -> (piece.magic() + piece.body().text()).strip())
          .isEqualTo(parts);
    }
  }

  @Test
  void aCellMagicTakesAllThatFollows() {
    for (int trial = 0; trial < TRIALS; trial++) {
      String body = soup("%vars", "%%sql", "\n", "/*", "'", "\"", ";", " ", "x");
      String cell = any(List.of("", "\n ", "// a\n", "/* %time\n*/")) + "%%sql top\n" + body;
      assertThat(pieces(cell))
          .as("%s", cell)
          .map(piece -> List.of(piece.magic(), piece.arguments().text(), piece.body().text()))
          .containsExactly(List.of("%%sql", " top", body));
    }
  }

  /** Only comments and space may be left out, so with no comments nothing else is. */
  @Test
  void noCodeIsLostFromAnyText() {
    for (int trial = 0; trial < TRIALS; trial++) {
      String cell = soup("%", "%vars", "%%sql", "\n", "\n", "'", "\"", "\\", ";", "}", " ", "x");
      String kept =
          pieces(cell).stream()
              .map(p -> p.magic() + (p.headsCell() ? p.arguments().text() : "") + p.body().text())
              .collect(Collectors.joining());
      assertThat(kept.replaceAll("\\s", "")).as("%s", cell).isEqualTo(cell.replaceAll("\\s", ""));
    }
  }

  @Test
  void argumentsKeepTheirText() {
    for (int trial = 0; trial < TRIALS; trial++) {
      List<String> words = new ArrayList<>();
      StringBuilder line = new StringBuilder();
      for (int count = random.nextInt(4); count > 0; count--) {
        String key = any(List.of("", "spark.a.b="));
        String quote = any(List.of("", "\"", "'"));
        String apostrophe = quote.equals("'") ? "\"" : "'";
        String value =
            "v" + soup("\\", "é", "//", "*", ":", apostrophe, quote.isEmpty() ? "" : " ");
        words.add(key + value);
        line.append(any(List.of(" ", " \t"))).append(key + quote + value + quote);
      }
      line.append(any(List.of("", " ", " // it's why")));
      assertThat(Magic.words(Source.of("", line.toString()))).as("%s", line).isEqualTo(words);
    }
  }

  @Test
  void sqlIsCutOnlyAtItsOwnSemicolons() {
    List<String> terms =
        List.of(
            "';'",
            "'\\';'",
            "\";\"",
            "r'\\'",
            "R\"\\\"",
            "`a;``b`",
            "'😀'",
            "'--'",
            "'/*'",
            "1 -- it's; one\n",
            "1 -- a\\\n; b\n",
            "1 /* ; /* ; */ ; */",
            "/*+ repartition(2) */ begin");
    for (int trial = 0; trial < TRIALS; trial++) {
      List<String> statements =
          Stream.generate(() -> "select " + any(terms) + ", " + any(terms))
              .limit(1 + random.nextInt(4))
              .toList();
      String sql = String.join(";", statements) + any(List.of("", ";", ";;\n", "; -- end; really"));
      assertThat(SqlText.statements(sql)).as("%s", sql).isEqualTo(statements);
    }
    String script = "-- a script\nbegin select 1; select 2; end";
    assertThat(SqlText.statements(script)).containsExactly(script);
    assertThat(SqlText.statements("select 1; /* open; select 2")).hasSize(2);
  }
}
