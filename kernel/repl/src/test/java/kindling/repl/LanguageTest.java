package kindling.repl;

import static kindling.repl.Cells.SHARED;
import static kindling.repl.Cells.check;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Java means what it always means, after the linker has taken every class apart. */
class LanguageTest {
  @Test
  void onlyAVariablesOwnInitialiserReadsItsOldValue() {
    Cells.check(
        """
      List<Long> held = List.of(1L, 2L);
      List<Long> firstOf(List<Long> in) { List<Long> held = in.subList(0, 1); return held; }
      firstOf(held) ==> [1]
      int older = 1;
      int older = 5, after = older + 1;
      after ==> 6
      int older = Math.max(older, 7), other = 2;
      older + other ==> 9
      int older = older + 1, unclear = older; ~~> a statement of its own
      int first = 0; long one = 1, first = first + 1; ~~> has no value yet
      older ==> 7
      """);
  }

  @Test
  void results() {
    check(
        """
        1 + 1                                   ==> 2
        1 + 1;
        1 + 1; // silenced
        1 + 1 // shown;                         ==> 2
        int a1 = 1, a2 = a1 + 1; a2             ==> 2
        a1 = 7
        var a3 = "x;y"
        a3                                      ==> x;y
        (String) null                           ==> null
        int n = 4; int n = 5; n                 ==> 5
        if (a1 > 1) a2 = 3; else a2 = 4; a2     ==> 3
        do { a2++; } while (a2 < 9); a2         ==> 9
        int[] arr = {1, 2}; arr[1]              ==> 2
        try { throw new Exception("e"); } catch (Exception e) { a3 = "c"; } finally { a3 += "f"; } a3 ==> cf
        var sw = switch (a1) { case 7 -> "seven"; default -> "other"; }; sw ==> seven
        assert 2 < 1 : "no";                    ==> java.lang.AssertionError: no
        void asserts() { assert false : "in"; } asserts() ==> java.lang.AssertionError: in
        throw new java.io.IOException("x");     ==> java.io.IOException: x
        a1 = 1; a1 = 1 / 0; a1 = 3;             ~~> / by zero
        a1                                      ==> 1
        System.exit(3)                          ~~> System.exit(3) would end the kernel
        IntConsumer quit = System::exit; quit.accept(4) ~~> System.exit(4) would end the kernel
        """);
  }

  @Test
  void textBlocksKeepTheirText() {
    assertThat(SHARED.show("var block = \"\"\"\n  a; // b\n  %c \"d\"\n  \"\"\";\nblock"))
        .isEqualTo("a; // b\n%c \"d\"\n");
  }

  @Test
  void classes() {
    check(
        """
        class Ping { Pong other; } class Pong { Ping other = new Ping(); } new Pong().other.other ==> null
        boolean even(int n) { return n == 0 || odd(n - 1); } boolean odd(int n) { return n != 0 && even(n - 1); } even(10) ==> true
        record Pair<A>(A a, long b) { Pair { Objects.requireNonNull(a); } Pair(A a) { this(a, 2L); } } new Pair<>("x") ==> Pair[a=x, b=2]
        Pair.class.isRecord() && new Pair<>(1).equals(new Pair<>(1)) ==> true
        enum Op { ADD { int on(int x) { return x + 1; } }, NEG { int on(int x) { return -x; } }; abstract int on(int x); }
        int via(Op op) { switch (op) { case ADD: return op.on(1); default: return op.on(5); } } via(Op.ADD) + " " + via(Op.valueOf("NEG")) ==> 2 -5
        interface Greeter { List<String> ALL = List.of("a"); default String hi() { return bang("hi"); } private String bang(String s) { return s + ALL; } static int one() { return 1; } }
        new Greeter() { public String hi() { return Greeter.super.hi() + Greeter.one(); } }.hi() ==> hi[a]1
        class Base { private String who() { return "base"; } protected String ask() { return who(); } }
        class Sub extends Base { String who() { return "sub"; } protected String ask() { Supplier<String> s = super::ask; return s.get() + super.ask(); } } new Sub().ask() ==> basebase
        class Mine extends AbstractList<Integer> implements Cloneable { public Integer get(int i) { return modCount; } public int size() { return 1; } Mine bump() throws Exception { modCount++; removeRange(0, 0); return (Mine) clone(); } } new Mine().bump() ==> [1]
        class Outer { private int x = 3; private Outer() {} private static int twice(int... n) { return 2 * n[0]; } class Inner { int y = twice(x); } static int go() { return new Outer().new Inner().y; } } Outer.go() ==> 6
        String local(int n) { record L(int v) {} class C { int w = n; } return new L(new C().w).toString(); } local(4) ==> L[v=4]
        class Tagged extends Exception { final long at; Tagged(long at, double d) { super(new StringBuilder("t").append(d).toString()); try { this.at = at; } finally { } } } new Tagged(5, 1.5).getMessage() ==> t1.5
        sealed interface Tree permits Leaf, Node {} record Leaf() implements Tree {} record Node(Tree l) implements Tree {} new Node(new Leaf()) ==> Node[l=Leaf[]]
        var anon = new Object() { int hidden = 8; }; anon.hidden ==> 8
        Stream.of("b", "aa").sorted(Comparator.comparing(String::length)).map(StringBuilder::new).map(Object::toString).toArray(String[]::new)[1] ==> aa
        List<Long> sink = new ArrayList<>(); LongStream.range(0, 2).boxed().forEach(sink::add); sink ==> [0, 1]
        int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); } depth(10_000) ==> 10000
        """);
  }

  @Test
  void unknownNames() {
    check(
        """
        int early() { return later(); }        ==> early cannot run until you declare method later().
        early()                                ==> early cannot run until you declare method later().
        int later() { return 3; } early()      ==> 3
        int typo() { return "a".lenght(); }    ~~> cannot find symbol
        int wrong() { return later(1); }       ~~> cannot be applied
        record Typo(Strng s) {}                ~~> class Strng
        int fresh = fresh + 1;                 ~~> fresh has no value yet
        fresh                                  ~~> cannot find symbol
        """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "String huge = \"\"\"\n%s\"\"\";",
        "System.out.println(\"%s\".length());",
        "String hugeText() { return \"%s\"; }",
        "class Huge { String text = \"%s\"; }"
      })
  void aClassThatCannotBeWrittenLeavesLaterCellsUnharmed(String template) {
    // Fewer characters than the limit, but more bytes.
    for (String text : List.of("x".repeat(70_000), "\u20ac".repeat(30_000))) {
      assertThat(SHARED.show(template.formatted(text) + " throw new Error(\"ran on\");"))
          .startsWith("CompileError")
          .contains("too long");
      check(
          """
          if (true) throw new IllegalStateException("ran"); ~~> ran
          int afterHuge = 3; afterHuge + 1                  ==> 4
          """);
    }
  }

  @Test
  void aCellStopsAtAVariableWhoseTypeIsUnknown() {
    check(
        """
        int reached = 0; NoSuchType unknown = null; reached = 1; ~~> class NoSuchType
        reached                                                  ==> 0
        """);
  }

  @Test
  void aRejectedClassLeavesLaterCellsUnharmed() {
    check(
        """
        class Broken { int n = ""; }                            ~~> CompileError
        new IntSupplier() { public int getAsInt() { return 2; } }.getAsInt() ==> 2
        """);
    assertThat(SHARED.repl.assistant().signatures("\"\".repeat(", 10))
        .singleElement()
        .asString()
        .contains("String.repeat(int");
  }

  @Test
  void framesNameTheirCellAndLine() throws Exception {
    SHARED.run("// one\n\nint boom(int x) {\n  x++;\n  return x / 0;\n}");
    String first = SHARED.lastCell();
    SHARED.run("int boom(String s) {\n\n\n  return boom(s.length());\n}");
    String second = SHARED.lastCell();
    ExecutionException thrown =
        catchThrowableOfType(
            ExecutionException.class,
            () ->
                SHARED.run(
                    "1;\nvar n =\n  Stream.of(\"a\")\n    .map(s -> boom(s))\n  .toList();"));
    String third = SHARED.lastCell();
    assertThat(
            Arrays.stream(thrown.getCause().getStackTrace())
                .map(CellLine::of)
                .filter(Objects::nonNull))
        .containsExactlyElementsOf(
            List.of(
                new CellLine(first, 5, "boom"),
                new CellLine(second, 4, "boom"),
                new CellLine(third, 4, ""),
                new CellLine(third, 5, "")));
  }
}
