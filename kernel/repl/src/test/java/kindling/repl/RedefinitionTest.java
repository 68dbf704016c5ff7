package kindling.repl;

import static kindling.repl.Cells.check;

import org.junit.jupiter.api.Test;

/** Running a cell again never empties a variable in silence. */
class RedefinitionTest {
  @Test
  void aNewMethodKeepsTheObjectsAndStaticFieldsThatUseIt() {
    check(
        """
        int rate() { return 1; }
        class Till { static int made = 0; int n = 5; Till() { made++; } int due() { return n * rate(); } }
        var till = new Till(); IntSupplier lazy = () -> rate(); var once = rate();
        int rate() { return Stream.of(2).map(x -> x).findFirst().get(); }
        till.due() + " " + Till.made + " " + lazy.getAsInt() + " " + once ==> 10 1 2 1
        short rate() { return 3; }
        till.due() + " " + Till.made + " " + once ==> 15 1 1
        """);
  }

  @Test
  void aClassWithTheSameShapeKeepsItsObjects() {
    check(
        """
        class Box { int n = 1; int show() { return n; } }
        var box = new Box(); box.n = 7; var boxes = List.of(box);
        class Box { int n = 2; int show() { return new Object() { int v = n * 10; }.v; } }
        box.show() + " " + boxes.get(0).show() + " " + new Box().show() ==> 70 70 20
        """);
  }

  @Test
  void aChangedShapeIsAnnouncedAndItsObjectsAreRefusedByName() {
    check(
        """
        record Pt(int x) {}
        var pt = new Pt(1); List<Pt> pts = List.of(pt); int px = pt.x(); var sum = pt.x() + 1;
        record Pt(int x) {}
        pt                          ==> Pt[x=1]
        record Pt(int x, int y) {}  ~~> pts held a List<Pt> made before that class changed
        pt                          ~~> CompileError: pt held a Pt made before that class changed
        pts.size()                  ~~> CompileError: pts held a List<Pt>
        px + sum                    ==> 3
        var pt = new Pt(1, 2); pt   ==> Pt[x=1, y=2]
        """);
  }

  @Test
  void variablesOutliveWhatTheyWereMadeFrom() {
    check(
        """
        String s = "ab"; var t = s.toUpperCase(); String u = s + s; var list = new ArrayList<>(List.of(1));
        String s = "c";
        t                     ==> AB
        int s = 1;
        t                     ==> AB
        import java.time.*;
        t + u + list + s      ==> ABabab[1]1
        """);
  }

  @Test
  void aFailedDeclarationLeavesTheOldOne() {
    check(
        """
        int kept = 1; int half(int x) { return x / 2; } class Cfg { static int v = 1; int h() { return half(8); } }
        var cfg = new Cfg(); Cfg.v = 9; IntSupplier reads = () -> kept;
        int kept = "a";                        ~~> CompileError
        int kept = 1 / 0;                      ~~> / by zero
        String kept = "" + 1 / 0;              ~~> / by zero
        int half(int x) { return "a"; }        ~~> CompileError
        class Cfg { int h() { return "a"; } }  ~~> CompileError
        kept + " " + half(4) + " " + cfg.h() + " " + Cfg.v ==> 1 2 4 9
        kept = 2; reads.getAsInt()             ==> 2
        int never = 1 / 0;                     ~~> / by zero
        never                                  ~~> cannot find symbol
        """);
  }

  @Test
  void aDeclarationCanUseTheOldValue() {
    check(
        """
        var word = "abc"; int w = 1;
        var word = word.length(); long w = w + 1;
        word + w   ==> 5
        """);
  }

  @Test
  void declaringAClassRunsItsStaticInitialisers() {
    check(
        """
        class Lim { static int max = 1; static final int K = 1; } int k() { return Lim.K; }
        class Lim { static int max = 2; static final int K = 1; } ~~> a new value to Lim.max
        class Lim { static int max = 2; static final int K = 3; }
        Lim.max + " " + k()                           ==> 2 3
        class Bad { static int v = 1 / 0; }           ~~> / by zero
        Bad.v                                         ~~> cannot find symbol
        class Bad { static int v = 4; } Bad.v         ==> 4
        class First { static int a = Second.b + 1; } class Second { static int b = 5; } First.a ==> 6
        """);
  }

  @Test
  void aClassAndAnImportOfOneNameReplaceEachOther() {
    check(
        """
        import java.time.Year; Year year = Year.of(2019);
        record Year(int n) { int bad() { return ""; } } ~~> CompileError
        Year.of(1)                                      ==> 1
        record Year(int n) {} new Year(1) + " " + year  ==> Year[n=1] 2019
        import java.time.Year; Year.of(2) + " " + year  ==> 2 2019
        """);
  }

  @Test
  void enumConstantsNeverKeepOldCode() {
    check(
        """
        enum Fn { INC(x -> x + 1); final IntUnaryOperator f; Fn(IntUnaryOperator f) { this.f = f; } } Fn.INC.f.applyAsInt(1) ==> 2
        enum Fn { INC(x -> x + 5); final IntUnaryOperator f; Fn(IntUnaryOperator f) { this.f = f; } } Fn.INC.f.applyAsInt(1) ==> 6
        """);
  }

  @Test
  void aChangedSignatureIsAnOverload() {
    check(
        """
        static String p(String s) { return "s"; }
        p("")        ==> s
        static String p(Integer i) { return "i"; }
        p(1) + p("") ==> is
        String q(int i) { return "int" + mark(); } String mark() { return "!"; }
        String q(long n) { return "long" + q((int) n); } q(1L) ==> longint!
        String q(long n) { return "L" + q((int) n); } q(1L)    ==> Lint!
        char mark() { return '?'; } q(1L)                      ==> Lint?
        byte n = 2; q((long) n)                                ==> Lint?
        """);
  }
}
