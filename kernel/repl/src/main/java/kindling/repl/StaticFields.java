package kindling.repl;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import kindling.repl.link.Linker;
import kindling.repl.runtime.Names;
import kindling.repl.travel.Freezer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the static initialisers of notebook classes: when the class is declared, so that a failure
 * shows in its own cell, and again each time that the user declares it.
 */
final class StaticFields {
  private final Linker linker;
  private final Consumer<String> notes;
  private final Consumer<Class<?>> onInitialised;
  private final Set<Class<?>> justRun = new HashSet<>();
  private final Set<String> ready = new HashSet<>();
  private @Nullable Throwable failure;

  StaticFields(Linker linker, Consumer<String> notes, Consumer<Class<?>> onInitialised) {
    this.onInitialised = onInitialised;
    this.linker = linker;
    this.notes = notes;
  }

  boolean isReady(String unit) {
    return ready.contains(unit);
  }

  /** Initialises the classes of units that may use each other. */
  void initialise(List<String> units) throws Throwable {
    justRun.clear();
    failure = null;
    for (String unit : units) {
      for (String name : linker.namedClasses(unit)) {
        Class<?> type = linker.hierarchy().load(name);
        if (!name.equals(unit)) {
          initialise(type, ready.contains(unit));
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
    ready.addAll(units);
  }

  private void initialise(Class<?> type, boolean again) throws ClassNotFoundException {
    Map<Field, @Nullable Object> before = again ? values(type) : Map.of();
    Class.forName(type.getName(), true, type.getClassLoader());
    if (!justRun.contains(type)) {
      run(type);
    }
    onInitialised.accept(type);
    List<String> reset = new ArrayList<>();
    before.forEach(
        (field, value) -> {
          if (!Objects.deepEquals(value, Freezer.valueOf(field))) {
            reset.add(type.getSimpleName() + "." + field.getName());
          }
        });
    if (!reset.isEmpty()) {
      notes.accept(
          "Declaring the class again gave a new value to " + String.join(", ", reset) + ".");
    }
  }

  /**
   * The static fields of a unit's classes, each named after its unit's class, as in "Data.rows".
   */
  List<Variable> of(String unit, String className) {
    return linker.namedClasses(unit).stream()
        .filter(name -> !name.equals(unit))
        .flatMap(name -> values(linker.hierarchy().load(name)).keySet().stream())
        .filter(field -> !Modifier.isFinal(field.getModifiers()) && field.trySetAccessible())
        .map(field -> new Variable(className + "." + field.getName(), "", field))
        .toList();
  }

  private static Map<Field, @Nullable Object> values(Class<?> type) {
    Map<Field, @Nullable Object> values = new HashMap<>();
    for (Field field : type.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
        values.put(field, Freezer.valueOf(field));
      }
    }
    return values;
  }

  /** Never throws: the JVM would refuse the class for good, even after the user mends it. */
  void run(Class<?> type) {
    justRun.add(type);
    String body = linker.body(type.getName().replace('.', '/'));
    for (var method : linker.hierarchy().load(body).getDeclaredMethods()) {
      if (method.getName().equals(Names.STATIC_INITIALISER)) {
        try {
          MethodHandles.publicLookup().unreflect(method).invokeExact();
        } catch (Throwable thrown) {
          failure = failure == null ? thrown : failure;
        }
      }
    }
  }
}
