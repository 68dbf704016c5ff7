package kindling.repl;

import static kindling.repl.Cells.SHARED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import kindling.repl.Givens.Asked;
import kindling.repl.Givens.Effects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An instructor's cells among a student's. Each line is a cell, as in {@link Cells#check}. */
class GivensTest {
  private final Givens givens = SHARED.repl.givens();
  private final List<String> changed = new ArrayList<>();
  private final List<String> restored = new ArrayList<>();
  private Asked asked = new Asked(Set.of(), List.of());

  private void run(String script, boolean given) throws CompileError, ExecutionException {
    for (String line : script.lines().toList()) {
      givens.begin(line.replaceFirst(" +(==>|~~>) .*", ""), given, asked);
      try {
        Cells.check(line);
      } finally {
        Effects effects = givens.end();
        changed.addAll(effects.changed());
        restored.addAll(effects.restored());
      }
    }
  }

  private void given(String script) throws CompileError, ExecutionException {
    run(script, true);
  }

  private void student(String script) throws CompileError, ExecutionException {
    run(script, false);
  }

  private void ask(String... names) {
    asked = new Asked(Set.of(names), List.of());
  }

  @AfterEach
  void keepNothingApart() throws Exception {
    asked = null;
    student("1;");
  }

  @Test
  void aTestSeesOnlyWhatWasAskedForAndTheAnswerSeesEverything() throws Exception {
    ask("METHOD gAnswer");
    given("import static java.lang.Math.*;");
    student(
        """
        import java.util.zip.*;
        int floorMod(int a, int b) { return 99; }
        class Short { static final int MAX_VALUE = 0; }
        double PI = 3; String gSecret = "";
        long gAnswer() { int gLocal = floorMod(7, 2); return gLocal + new CRC32().getValue(); }
        """);
    given(
        """
        floorMod(7, 2) + " " + Short.MAX_VALUE + " " + (PI > 3) ==> 1 32767 true
        gSecret + 1 ~~> cannot find symbol
        new CRC32() ~~> cannot find symbol
        int gLocal = 0;
        gAnswer() ==> 99
        """);
    student("floorMod(7, 2) + Short.MAX_VALUE + PI ==> 102.0");
    assertThat(restored).isEmpty();
  }

  @Test
  void noImportOfAStudentsReachesGivenCodeEvenWhenThatIsCompiledAgain() throws Exception {
    given(
        """
        import static java.lang.Integer.*;
        String gHex(int n) { return toHexString(n); }
        """);
    student(
        """
        import static java.lang.Double.toHexString;
        toHexString(255) ==> 0x1.fep7
        \\u0069mport static java.lang.Long.reverse;
        """);
    given("gHex(255) + toHexString(16) + reverse(1) ==> ff10-2147483648");
    student("String toHexString(int n) { return \"mine\"; }");
    given("gHex(255) ==> ff");
  }

  @Test
  void theMastersImportsHoldWhateverTheStudentImports() throws Exception {
    asked = new Asked(Set.of("METHOD gDay"), List.of("import java.text.Collator;"));
    given("import java.sql.Date;");
    student(
        """
        import java.util.Date;
        Object gDay() { return new Date(0); }
        """);
    given("Date.class + \" \" + Collator.PRIMARY ==> class java.sql.Date 0");
    student("gDay().getClass() ==> class java.util.Date");
  }

  @Test
  void eachSideKeepsItsOwnValueOfAGivenVariable() throws Exception {
    ask("METHOD gSize", "VARIABLE gTheirs");
    given(
        """
        List<Integer> gList = new ArrayList<>(List.of(1, 2)); int gCount = 2; long[] gArray = {5};
        String gText = "given"; int gTheirs = 0;
        """);
    student(
        """
        int gSize() { return gList.size(); }
        gList.add(3); gCount = 7; gArray[0] = 6; double gText = 0.5; gTheirs = 1;
        """);
    for (int test = 0; test < 2; test++) {
      given("gList + gText + gCount + gArray[0] + gSize() + gTheirs ==> [1, 2]given2521");
      student("gList + \" \" + (gText + gCount + gArray[0] + gSize()) ==> [1, 2, 3] 16.5");
    }
    assertThat(changed).containsExactly("gList", "gCount", "gArray", "gText", "gTheirs");
    assertThat(restored).containsOnly("gList", "gCount", "gArray", "gText");
  }

  @Test
  void givenCodeMayUseWhatIsDeclaredLater() throws Exception {
    ask("METHOD gTheirs");
    given("long gSum() { return gLater + gTheirs(); } long gLater = 1; ~~> gTheirs()");
    student("long gTheirs() { return 2; }");
    given(
        """
        gSum() ==> 3
        long gOnly() { return gLast; } long gLast = 4;
        gOnly() ==> 4
        """);
  }

  @Test
  void aDeclarationThatReplacesAnotherIsCompiledAsItsOwnAuthors() throws Exception {
    given("import static java.lang.Math.*; int gMine() { return 0; }");
    student(
        """
        int floorDiv(int a, int b) { return 99; } int gResult = 0;
        int gMine() { return floorDiv(1, 1); } gMine() ==> 99
        """);
    given("int gResult = floorDiv(6, 2); gResult ==> 3");
  }

  @Test
  void aGivenClassesStaticFieldsAreGivenValues() throws Exception {
    given(
        "class GData { static int most = 1; static final List<Integer> ALL = new ArrayList<>(); }");
    student("GData.most = 2; GData.ALL.add(3);");
    given("GData.most + \" \" + GData.ALL ==> 1 []");
    student("GData.most + \" \" + GData.ALL ==> 2 [3]");
    assertThat(restored).containsExactly("GData.ALL", "GData.most");
  }

  @Test
  void aCopyOfAGivenDeclarationIsNoChangeUnlessWhatItUsesHasChanged() throws Exception {
    ask("VARIABLE gSeen");
    given("int gBase = 1; var gBox = new ArrayList<>(List.of(gBase));");
    student("var gBox = new ArrayList<>( List.of(gBase) ); /* Again. */ var gSeen = gBox;");
    given("gBox == gSeen ==> true");
    assertThat(restored).isEmpty();
    student("gBase = 2; var gBox = new ArrayList<>(List.of(gBase));");
    given("gBox ==> [1]");
    student("gBase = 1; var gBox = new ArrayList<>(List.of(gBase)); gBox.add(5);");
    given("gBox ==> [1]");
  }

  @Test
  void aValueThatTookSeveralStatementsIsNotMadeByItsDeclaration() throws Exception {
    given(
        "record GPart(int n) {} var gParts = new ArrayList<GPart>(); gParts.add(new GPart(1)); int gN = 1; gN = 2;");
    student("var gParts = new ArrayList<GPart>(); int gN = 1;");
    given("gParts.size() + gN ==> 3");
    student(
        "record GPart(int n) { int twice() { return 2 * n; } } var gParts = new ArrayList<GPart>(); ~~> gParts");
    given("gParts.get(0).n() ==> 1");
  }

  @Test
  void aGivenClassMayGainMethodsButNotChangeThem() throws Exception {
    ask("METHOD gTwice");
    given("record GItem(int n) { int price() { return n; } } var gItem = new GItem(3);");
    student(
        """
        record GItem(int n) { int price() { return n; } int twice() { return 2 * n; } } ~~> gItem
        var gItem = new GItem(3); int gTwice(GItem item) { return item.twice(); }
        """);
    given("gTwice(gItem) ==> 6");
    assertThat(restored).isEmpty();
    student("record GItem(int n, int m) { int price() { return 0; } } ~~> gItem");
    given("gItem.price() ==> 3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | class A { int f() { return 1; } }
          true  | class A { int f() { return 1; } @Override public String toString() { if (true) { f(); } return "}"; } }
          false | class A { int f() { return 2; } }
          false | class A { int f() { return 1; } int f(long n) { return 2; } }
          false | class A { int f() { return 1; } public boolean equals(Object o) { return true; } }
          false | class A { int f() { return 1; } static { g(); } }
          false | class A { int f() { return 1; } int n = g(); }
          """)
  void onlyNewMethodsAreAdditions(boolean adds, String theirs) {
    assertThat(Repeats.onlyAddsMethods("class A {\n  int f() { return 1; } // One.\n}", theirs))
        .isEqualTo(adds);
  }

  @Test
  void whatGivenCodeChangesForAStudentStaysChanged() throws Exception {
    given("int gCalls = 0; void gWork() { gCalls++; }");
    student("gWork(); gWork();");
    given("gCalls ==> 2");
    assertThat(changed).isEmpty();
  }

  @Test
  void givenMethodsAndClassesComeBackForATest() throws Exception {
    given(
        """
        long gWanted(long n) { return n * n; }
        boolean gRight(long n) { return n == gWanted(3); }
        class GLimit { static int most = 10; }
        """);
    student(
        """
        long gWanted(long n) { return 0; }
        long gWanted(int n) { return -1; }
        long gWanted(String a, String b) { return 5; }
        class GLimit { static int most = 99; } ~~> new value
        """);
    given("gRight(9) + \" \" + GLimit.most ==> true 10");
    student("gWanted(3) + gWanted(3L) + gWanted(\"\", \"\") + GLimit.most ==> 103");
    assertThat(restored).containsExactly("GLimit", "gWanted");
  }

  @Test
  void usesAreReportedWithTheirLinesHoweverTheyAreSpelt() throws Exception {
    List<Reference> all = new ArrayList<>();
    SHARED.repl.references().reportTo(all::add);
    SHARED.run(
        """
        class GSpy implements java.io.Closeable {
          public void close() {
            Function<Class<?>, Object> f = Class::getDeclared\\u0046ields;
            Object type = Process[].class;
          }
        }""");
    assertThat(all)
        .extracting(use -> use.line() + " " + use.name())
        .contains(
            "1 java.io.Closeable#class",
            "3 java.lang.Class#getDeclaredFields",
            "4 java.lang.Process#class");
    assertThat(all).extracting(Reference::text).contains("Object type = Process[].class;");
  }
}
