package kindling.repl.runtime;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A name and the array index that it has in this JVM, so that hot code never hashes the name. */
record Slot(String name, int index) {
  private static final Map<String, Slot> BY_NAME = new ConcurrentHashMap<>();
  private static final AtomicInteger NEXT = new AtomicInteger();

  static Slot of(String name) {
    return BY_NAME.computeIfAbsent(name, key -> new Slot(key, NEXT.getAndIncrement()));
  }

  /** Lays the values out by their names' indexes. */
  static Object[] table(Map<String, ?> values) {
    int last = values.keySet().stream().mapToInt(name -> of(name).index).max().orElse(-1);
    Object[] table = new Object[last + 1];
    values.forEach((name, value) -> table[of(name).index] = value);
    return table;
  }
}
