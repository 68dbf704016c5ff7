package kindling.repl.travel;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import kindling.repl.link.Linker;
import kindling.repl.runtime.Names;
import org.jspecify.annotations.Nullable;

/** Remembers which named functions hold copies of what, to say when the notebook has moved on. */
public final class Holders {
  /** A loop may make any number of functions; the first few tell what a statement depends on. */
  private static final int COPIES_A_STATEMENT = 64;

  private record Copy(Field variable, WeakReference<Object> value, @Nullable String digest) {}

  private record Held(Set<Copy> copies, Map<String, String> code) {
    Held() {
      this(new LinkedHashSet<>(), new HashMap<>());
    }

    void addAll(Held other) {
      copies.addAll(other.copies);
      code.putAll(other.code);
    }
  }

  private final Linker linker;
  private final Function<@Nullable Object, @Nullable String> digest;
  private final Map<String, Held> byHolder = new LinkedHashMap<>();
  private Held fresh = new Held();

  Holders(Linker linker, Function<@Nullable Object, @Nullable String> digest) {
    this.linker = linker;
    this.digest = digest;
  }

  synchronized void made(List<Field> variables, Map<String, String> code) {
    fresh.code.putAll(code);
    for (Field variable : variables) {
      if (fresh.copies.size() < COPIES_A_STATEMENT) {
        Object value = Freezer.valueOf(variable);
        fresh.copies.add(new Copy(variable, new WeakReference<>(value), digest.apply(value)));
      }
    }
  }

  /**
   * A name under which a statement kept something.
   *
   * @param canHold whether the value can keep the functions that the statement made
   * @param inherits picks the earlier holders whose copies it keeps too
   */
  public record Kept(String name, boolean canHold, Predicate<String> inherits) {}

  /** Ends a statement. */
  public synchronized void endStatement(List<Kept> kept) {
    for (Kept holder : kept) {
      Held held = new Held();
      held.addAll(fresh);
      byHolder.forEach(
          (name, earlier) -> {
            if (holder.inherits.test(name)) {
              held.addAll(earlier);
            }
          });
      byHolder.remove(holder.name);
      if (holder.canHold && !(held.copies.isEmpty() && held.code.isEmpty())) {
        byHolder.put(holder.name, held);
      }
    }
    fresh = new Held();
  }

  /**
   * One line for each variable or method that has changed since a holder copied it. Each is
   * reported once.
   *
   * @param cell the code just run; only variables that it names are searched for inner changes
   * @param nameOfUnit the name that the user gave a unit's method or class
   * @param isRetired whether a variable's name has since been declared with another type
   */
  public synchronized List<String> changes(
      String cell, Function<String, String> nameOfUnit, Predicate<Field> isRetired) {
    Map<String, Set<String>> holdersOf = new TreeMap<>();
    byHolder.forEach(
        (holder, held) -> {
          List<String> changed = new ArrayList<>();
          for (Copy copy : List.copyOf(held.copies)) {
            if (isRetired.test(copy.variable) || hasChanged(copy, cell)) {
              held.copies.remove(copy);
              Field variable = copy.variable;
              changed.add(
                  Names.asWritten(
                      variable.getDeclaringClass().getName() + "." + variable.getName()));
            }
          }
          for (String unit : List.copyOf(held.code.keySet())) {
            if (!linker.codeDigest(unit).equals(held.code.get(unit))) {
              held.code.remove(unit);
              changed.add(nameOfUnit.apply(unit));
            }
          }
          changed.forEach(
              name -> holdersOf.computeIfAbsent(name, key -> new LinkedHashSet<>()).add(holder));
        });
    List<String> lines = new ArrayList<>();
    holdersOf.forEach(
        (name, holders) ->
            lines.add(
                (holders.size() == 1
                        ? "%2$s still holds the old %1$s. Run the cell that made it again to use the new one."
                        : "%2$s still hold the old %1$s. Run the cells that made them again to use the new one.")
                    .formatted(name, String.join(", ", holders))));
    return lines;
  }

  private boolean hasChanged(Copy copy, String cell) {
    Object now = Freezer.valueOf(copy.variable);
    boolean same = now == copy.value.get();
    if (copy.digest == null) {
      return !same;
    }
    String name = "\\b" + Pattern.quote(copy.variable.getName()) + "\\b";
    boolean mayDiffer = !same || now == null || Pattern.compile(name).matcher(cell).find();
    return mayDiffer && !Objects.equals(copy.digest, digest.apply(now));
  }
}
