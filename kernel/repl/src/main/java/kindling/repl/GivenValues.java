package kindling.repl;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import kindling.repl.runtime.Names;
import kindling.repl.runtime.Scope;
import kindling.repl.travel.Freezer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The values of an instructor's variables and static fields. Where a student's cell has changed
 * one, the instructor's cells get the given value and the student's cells keep their own.
 */
final class GivenValues {
  /** A variable with the value that it had. */
  private record Held(Variable variable, @Nullable Object value) {}

  /** The contents of a value that can be changed in place. */
  private record Contents(String digest, Scope copy) {}

  /** The statement that gave a variable its value, and a digest of the value then. */
  private record Making(String statement, @Nullable String digest) {}

  private final Variables variables;
  private final Freezer freezer;
  private final Predicate<Object> isTable;
  private final Map<String, Held> given = new LinkedHashMap<>();
  private final Map<String, Variable> staticFields = new HashMap<>();
  private final Map<String, Making> makings = new HashMap<>();
  private final Map<String, Contents> contents = new HashMap<>();

  /** The given variables that the student has changed. */
  private final Set<String> displaced = new HashSet<>();

  /** The student's values, while an instructor's cell runs. */
  private final Map<String, Held> setAside = new HashMap<>();

  /** Tells the student's changes from those of given code that the student calls. */
  private final Set<String> namedByStudent = new HashSet<>();

  GivenValues(Variables variables, Freezer freezer, Predicate<Object> isTable) {
    this.variables = variables;
    this.freezer = freezer;
    this.isTable = isTable;
  }

  private @Nullable Variable find(String name) {
    return staticFields.getOrDefault(name, variables.get(name));
  }

  /** The name by which code reaches it: a variable's own, or a static field's class's. */
  static String head(String name) {
    return StringUtils.substringBefore(name, '.');
  }

  /** A class has been declared. {@code fields} are its static fields if it is given, else none. */
  void declared(String className, List<Variable> fields) {
    List<String> old =
        staticFields.keySet().stream().filter(name -> head(name).equals(className)).toList();
    old.forEach(staticFields::remove);
    old.forEach(displaced::remove);
    old.forEach(this::keep);
    fields.forEach(field -> staticFields.put(field.name(), field));
    fields.forEach(field -> keep(field.name()));
  }

  /** {@code names} are those in the cell's code. */
  void beforeStudentCell(Set<String> names) {
    namedByStudent.addAll(names);
    given.forEach(
        (name, held) -> {
          if (namedByStudent.contains(head(name)) && !displaced.contains(name)) {
            contents.computeIfAbsent(name, key -> contentsOf(held.value));
          }
        });
  }

  private @Nullable Contents contentsOf(@Nullable Object value) {
    String digest = isChangeable(value) ? freezer.digest(value) : null;
    return digest == null ? null : new Contents(digest, freezer.value(value));
  }

  private boolean isChangeable(@Nullable Object value) {
    return value != null
        && (value instanceof Collection
            || value instanceof Map
            || value instanceof StringBuilder
            || value.getClass().isArray()
            || isTable.test(value)
            || (Names.isNotebook(value.getClass().getName()) && !value.getClass().isHidden()));
  }

  /** A given statement has declared a variable or assigned to it. */
  void assigned(String name, Source statement) {
    Variable made = variables.get(name);
    makings.remove(name);
    boolean usesItself =
        JavaText.word(name).matcher(JavaText.mask(statement.text())).results().count() > 1;
    if (made != null && !usesItself) {
      makings.put(
          name,
          new Making(
              statement.text(), isChangeable(made.value()) ? freezer.digest(made.value()) : ""));
    }
  }

  /** Whether a statement alone makes a given variable's value, which nothing has added to since. */
  boolean isMadeBy(String name, String code) {
    Making making = makings.get(name);
    Held held = given.get(name);
    return making != null
        && held != null
        && making.digest != null
        && Repeats.isSame(making.statement, code)
        && (making.digest.isEmpty() || making.digest.equals(freezer.digest(held.value)));
  }

  /** Returns the given variables that the cell changed. */
  List<String> afterStudentCell() {
    List<String> changed = new ArrayList<>();
    for (String name : List.copyOf(given.keySet())) {
      if (displaced.contains(name) || !(isReassigned(name) || isChangedInside(name))) {
        continue;
      }
      // A variable also goes when its class is declared again.
      if (namedByStudent.contains(head(name)) || find(name) == null) {
        displaced.add(name);
        changed.add(name);
      } else {
        keep(name);
      }
    }
    return changed;
  }

  private boolean isReassigned(String name) {
    Held held = Objects.requireNonNull(given.get(name));
    Variable now = find(name);
    if (now == null || !now.field().equals(held.variable.field())) {
      return true;
    }
    boolean byValue = now.field().getType().isPrimitive() || held.value instanceof String;
    return byValue ? !Objects.equals(now.value(), held.value) : now.value() != held.value;
  }

  private boolean isChangedInside(String name) {
    Contents before = contents.get(name);
    return before != null
        && !before.digest.equals(freezer.digest(Objects.requireNonNull(given.get(name)).value));
  }

  /** Whether a given variable has its given value. */
  boolean isIntact(String name) {
    return given.containsKey(name) && !isReassigned(name) && !isChangedInside(name);
  }

  /** The variable's given declaration has just run again. */
  void adopt(String name) {
    displaced.remove(name);
    keep(name);
    contents.computeIfAbsent(
        name, key -> contentsOf(Objects.requireNonNull(given.get(name)).value));
  }

  /** Takes the variable as it now stands for the given one. */
  private void keep(String name) {
    Variable now = find(name);
    given.compute(name, (key, before) -> now == null ? null : new Held(now, now.value()));
    contents.remove(name);
  }

  /** Puts back the given values of these names, and returns those that had been changed. */
  List<String> restore(Predicate<String> wanted) {
    List<String> restored = displaced.stream().filter(wanted).sorted().toList();
    for (String name : restored) {
      Variable theirs = find(name);
      if (theirs != null) {
        setAside.put(name, new Held(theirs, theirs.value()));
      }
      Held held = Objects.requireNonNull(given.get(name));
      Contents before = contents.get(name);
      put(
          before != null && isChangedInside(name)
              ? new Held(held.variable, before.copy.root())
              : held);
      displaced.remove(name);
      if (Objects.requireNonNull(find(name)).field().equals(held.variable.field())) {
        keep(name);
      }
    }
    return restored;
  }

  private void put(Held held) {
    if (!staticFields.containsKey(held.variable.name())) {
      variables.bringBack(held.variable);
    }
    held.variable.set(held.value);
  }

  /** Gives the student their values back, and returns the given variables that were assigned to. */
  List<String> afterGivenCell(List<String> declared) {
    declared.forEach(displaced::remove);
    declared.forEach(setAside::remove);
    declared.forEach(this::keep);
    List<String> current = given.keySet().stream().filter(n -> !displaced.contains(n)).toList();
    List<String> assigned = current.stream().filter(this::isReassigned).toList();
    current.forEach(this::keep);
    // As in any notebook, an assignment replaces what the student's cells gave the variable.
    assigned.forEach(setAside::remove);
    setAside.values().forEach(this::put);
    displaced.addAll(setAside.keySet());
    setAside.clear();
    return assigned;
  }
}
