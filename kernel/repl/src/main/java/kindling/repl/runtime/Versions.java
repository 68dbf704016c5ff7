package kindling.repl.runtime;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Which version of each unit's code is in force. A unit that is not listed is at version 0. */
public final class Versions implements Serializable {
  /** The local property of Spark jobs that tells executors the versions at submission. */
  public static final String PROPERTY = "kindling.code.versions";

  /** Nothing has been redefined. */
  public static final Versions INITIAL = new Versions(Map.of());

  private static final long serialVersionUID = 1;

  private final TreeMap<String, Integer> byUnit;
  private final transient Object[] bySlot;

  private Versions(Map<String, Integer> byUnit) {
    this.byUnit = new TreeMap<>(byUnit);
    this.bySlot = Slot.table(byUnit);
  }

  /** Reads what {@link #toString} wrote. */
  static Versions parse(String text) {
    return new Versions(
        Arrays.stream(text.split(","))
            .filter(entry -> !entry.isEmpty())
            .map(entry -> entry.split("="))
            .collect(Collectors.toMap(pair -> pair[0], pair -> Integer.valueOf(pair[1]))));
  }

  /** These versions, but for one unit. */
  public Versions with(String unit, int version) {
    Map<String, Integer> changed = new TreeMap<>(byUnit);
    changed.put(unit, version);
    return new Versions(changed);
  }

  /** The version of a unit. */
  public int of(String unit) {
    return byUnit.getOrDefault(unit, 0);
  }

  int of(Slot unit) {
    return unit.index() < bySlot.length && bySlot[unit.index()] instanceof Integer version
        ? version
        : 0;
  }

  @Override
  public String toString() {
    return byUnit.entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
  }

  private Object readResolve() {
    return new Versions(byUnit);
  }
}
