package kindling.checks;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Pairs expected rows with actual ones, in any order, letting floating-point numbers differ. */
final class RowMatcher {
  /** Finding that a row has no partner means trying them all, so the search ends at this many. */
  private static final int MISSES_A_GROUP = 20;

  /** The tolerance is relative, but never finer than for a number of this size. */
  private static final double SMALLEST_SCALE = 1e-3;

  /** Rows that found no partner. A long list may be cut short. */
  record Leftovers(List<List<@Nullable Object>> missing, List<List<@Nullable Object>> unexpected) {}

  @SuppressWarnings("ArrayRecordComponent") // Entries are never compared or hashed.
  private record Entry(List<@Nullable Object> row, double[] loose) {}

  /** Rows that agree in all that must be exact. */
  private record Group(List<Entry> expected, List<Entry> actual) {}

  private final double tolerance;
  private final IntPredicate isLoose;
  private final Map<String, Group> groups = new LinkedHashMap<>();

  /** {@code isLoose} tells the columns whose numbers are compared within the tolerance. */
  RowMatcher(double tolerance, IntPredicate isLoose) {
    this.tolerance = tolerance;
    this.isLoose = isLoose;
  }

  Leftovers match(List<List<@Nullable Object>> expected, List<List<@Nullable Object>> actual) {
    expected.forEach(row -> file(row, true));
    actual.forEach(row -> file(row, false));
    Leftovers leftovers = new Leftovers(new ArrayList<>(), new ArrayList<>());
    groups.values().forEach(group -> new Pairing(group).addTo(leftovers));
    return leftovers;
  }

  private void file(List<@Nullable Object> row, boolean isExpected) {
    List<Double> loose = new ArrayList<>();
    StringBuilder key = new StringBuilder();
    for (int column = 0; column < row.size(); column++) {
      boolean looseColumn = isLoose.test(column);
      key.append(
          Values.write(
              row.get(column), number -> looseColumn ? setAside(number, loose) : exact(number)));
      key.append('|');
    }
    Group group =
        groups.computeIfAbsent(
            key.toString(), k -> new Group(new ArrayList<>(), new ArrayList<>()));
    double[] numbers = loose.stream().mapToDouble(Double::doubleValue).toArray();
    (isExpected ? group.expected : group.actual).add(new Entry(row, numbers));
  }

  private static String setAside(Number number, List<Double> loose) {
    if (!Double.isFinite(number.doubleValue())) {
      return number.toString();
    }
    loose.add(number.doubleValue());
    return "~";
  }

  private static String exact(Number number) {
    return number instanceof BigDecimal decimal
        ? decimal.stripTrailingZeros().toPlainString()
        : number.toString();
  }

  private boolean isClose(Entry expected, Entry actual) {
    for (int i = 0; i < expected.loose.length; i++) {
      double allowed = tolerance * Math.max(Math.abs(expected.loose[i]), SMALLEST_SCALE);
      if (Math.abs(expected.loose[i] - actual.loose[i]) > allowed) {
        return false;
      }
    }
    return true;
  }

  /** Closeness is not transitive, so a row may have to give up its partner for another. */
  private final class Pairing {
    private final List<Entry> expected;
    private final List<Entry> actual;
    private final int[] partner;
    private final BitSet taken = new BitSet();

    Pairing(Group group) {
      // Sorted, a row's partner is nearly always the first that is free.
      Comparator<Entry> order = (a, b) -> Arrays.compare(a.loose, b.loose);
      expected = group.expected.stream().sorted(order).toList();
      actual = group.actual.stream().sorted(order).toList();
      partner = new int[actual.size()];
    }

    void addTo(Leftovers leftovers) {
      int misses = 0;
      int row = 0;
      for (; row < expected.size() && misses < MISSES_A_GROUP; row++) {
        if (!takeFree(row) && !takeOver(row)) {
          leftovers.missing.add(expected.get(row).row);
          misses++;
        }
      }
      int end = row == expected.size() ? actual.size() : Math.min(row, actual.size());
      for (int free = taken.nextClearBit(0); free < end; free = taken.nextClearBit(free + 1)) {
        leftovers.unexpected.add(actual.get(free).row);
      }
    }

    private boolean takeFree(int row) {
      for (int free = taken.nextClearBit(0);
          free < actual.size();
          free = taken.nextClearBit(free + 1)) {
        if (isClose(expected.get(row), actual.get(free))) {
          taken.set(free);
          partner[free] = row;
          return true;
        }
      }
      return false;
    }

    /** Searches, breadth first, for a chain of rows that can each move on to another partner. */
    private boolean takeOver(int row) {
      if (taken.cardinality() == actual.size() || expected.get(row).loose.length == 0) {
        return false;
      }
      int[] reachedFrom = new int[actual.size()];
      BitSet unreached = (BitSet) taken.clone();
      List<Integer> queue = new ArrayList<>(List.of(-1));
      for (int head = 0; head < queue.size(); head++) {
        int held = queue.get(head);
        int mover = held < 0 ? row : partner[held];
        if (held >= 0 && takeFree(mover)) {
          for (int freed = held; freed >= 0; freed = reachedFrom[freed]) {
            partner[freed] = reachedFrom[freed] < 0 ? row : partner[reachedFrom[freed]];
          }
          return true;
        }
        for (int next = unreached.nextSetBit(0); next >= 0; next = unreached.nextSetBit(next + 1)) {
          if (isClose(expected.get(mover), actual.get(next))) {
            unreached.clear(next);
            reachedFrom[next] = held;
            queue.add(next);
          }
        }
      }
      return false;
    }
  }
}
