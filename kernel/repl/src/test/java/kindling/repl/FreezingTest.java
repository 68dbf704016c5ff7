package kindling.repl;

import static kindling.repl.Cells.check;

import org.junit.jupiter.api.Test;

/** Functions for Spark, called on the notebook's own thread. Executors are tested end to end. */
class FreezingTest {
  @Test
  void aFunctionKeepsTheVariablesAndCodeOfItsTime() {
    check(
        """
        int k = 5; int addK(int x) { return x + k; }
        MapFunction<Integer, Integer> f = x -> addK(x);
        k = 100;                           ==> f still holds the old k. Run the cell that made it again to use the new one.
        int addK(int x) { return x - k; }  ~~> f still holds the old addK.
        f.call(1) + " " + addK(1)          ==> 6 -99
        MapFunction<Integer, Integer> f = x -> addK(x); f.call(1) ==> -99
        int k = 100; int addK(int x) { return x - k; }
        f = null;
        """);
  }

  @Test
  void aFunctionWorksOnCopies() {
    check(
        """
        var seen = new ArrayList<Integer>();
        MapFunction<Integer, Boolean> adds = x -> seen.add(x); MapFunction<Integer, Boolean> bound = seen::add;
        adds.call(1); bound.call(2); seen ==> []
        seen.add(3);                      ~~> adds still holds the old seen
        """);
  }

  @Test
  void onlyWhatIsReachedMustTravel() {
    check(
        """
        var lock = new Object(); int step = 2;
        class Tool { int pure(int x) { return x * step; } int other() { return lock.hashCode(); } }
        var tool = new Tool();
        ((MapFunction<Integer, Integer>) x -> tool.pure(x)).call(4) ==> 8
        MapFunction<Integer, Integer> no = x -> tool.other();       ~~> uses lock, which cannot travel
        MapFunction<Integer, Integer> no = x -> step++;             ~~> assigns to step
        class Stats { static int hits; }
        MapFunction<Integer, Integer> no = x -> Stats.hits++;       ~~> assigns to Stats.hits
        """);
  }
}
