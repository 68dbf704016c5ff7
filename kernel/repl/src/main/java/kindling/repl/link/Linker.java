package kindling.repl.link;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import kindling.repl.runtime.Driver;
import kindling.repl.runtime.Names;
import kindling.repl.runtime.Versions;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.LineNumberNode;

/**
 * Takes what JShell compiles and writes linked classes to a folder, from which the kernel and
 * executors load them. A file there never changes, so no JVM can hold a stale class.
 */
public final class Linker {
  /** Where a unit's code came from: the name and lines that stack traces are to show. */
  public record Lines(String file, IntUnaryOperator line) {}

  private record Linked(Shape shells, String code, int version, List<String> namedClasses) {}

  private final Path folder;
  private final Hierarchy hierarchy;
  private final Map<String, byte[]> compiled = new HashMap<>();
  private final Set<String> pending = new LinkedHashSet<>();
  private final Map<String, Linked> linked = new ConcurrentHashMap<>();
  private final Map<String, String> currentOfDeclaration = new ConcurrentHashMap<>();
  private final Map<String, String> firstOfVariable = new HashMap<>();
  private final Map<String, String> storage = new HashMap<>();
  private final Map<String, Facts> facts = new ConcurrentHashMap<>();
  private Consumer<ClassNode> inspector = type -> {};
  private volatile Versions versions = Versions.INITIAL;

  /** {@code loader} reads {@code folder}. */
  public Linker(Path folder, ClassLoader loader) {
    this.folder = folder;
    this.hierarchy = new Hierarchy(loader);
  }

  /**
   * Sets who sees each class as the compiler wrote it, but with its cell's lines, before it runs.
   */
  public void inspectWith(Consumer<ClassNode> classInspector) {
    inspector = classInspector;
  }

  /** Takes new classes of one or more units, by name. */
  public void add(Map<String, byte[]> classes) {
    compiled.putAll(classes);
    classes.keySet().forEach(name -> pending.add(Names.unit(name)));
  }

  /** Takes changed classes of one unit, unless its shells cannot run them. */
  public boolean redefine(Map<String, byte[]> classes) {
    String unit = Names.unit(classes.keySet().iterator().next());
    Linked before = linked.get(unit);
    if (before != null) {
      Map<String, byte[]> changed = new HashMap<>(compiled);
      changed.putAll(classes);
      // After an error JShell tries a declaration's old names first; its objects have the last.
      if (!unit.equals(current(unit))
          || !before.shells.fits(Shape.of(Unit.read(unit, 0, changed)))) {
        return false;
      }
    }
    add(classes);
    return true;
  }

  /** Has a unit linked again even if its bytes are the same: they now come from another cell. */
  public void refresh(String unit) {
    pending.add(unit);
  }

  /**
   * Links what was taken since the last call, and returns every class that the new code names.
   *
   * @param sources gives null for a unit that JShell compiled but does not use; it stays pending
   */
  public Set<String> link(Function<String, @Nullable Lines> sources) {
    List<Unit> units = new ArrayList<>();
    for (String name : pending) {
      Lines lines = sources.apply(name);
      if (lines != null) {
        units.add(register(name, lines));
      }
    }
    units.forEach(unit -> pending.remove(unit.name()));
    Set<String> mentioned = new LinkedHashSet<>();
    for (Unit unit : units) {
      for (ClassNode type : unit.classes()) {
        inspector.accept(type);
        write(new ClassSplitter(this, unit, type).split(), mentioned);
        if (unit.version() == 0 || unit.locals().contains(type.name)) {
          write(type, mentioned);
        }
      }
      if (unit.version() > 0) {
        versions = versions.with(unit.name(), unit.version());
      }
    }
    Driver.publish(versions);
    return mentioned;
  }

  private Unit register(String name, Lines lines) {
    Linked before = linked.get(name);
    Unit first = Unit.read(name, 0, compiled);
    Shape shape = Shape.of(first);
    Unit unit = before == null ? first : Unit.read(name, before.version + 1, compiled);
    List<String> named = unit.namedClasses().stream().map(type -> type.name).toList();
    linked.put(
        name,
        new Linked(before == null ? shape : before.shells, shape.code(), unit.version(), named));
    currentOfDeclaration.put(declaration(name), name);
    for (ClassNode type : unit.classes()) {
      hierarchy.add(type, unit.locals().contains(type.name));
      type.sourceFile = lines.file;
      type.methods.stream()
          .flatMap(method -> List.of(method.instructions.toArray()).stream())
          .forEach(
              insn -> {
                if (insn instanceof LineNumberNode number) {
                  number.line = lines.line.applyAsInt(number.line);
                }
              });
    }
    for (FieldNode field : unit.classes().get(0).fields) {
      if (!field.name.equals(Split.ASSERTIONS_FLAG)) {
        String variable = field.name + " " + field.desc + " " + field.signature;
        storage.put(name, firstOfVariable.computeIfAbsent(variable, key -> name));
      }
    }
    return unit;
  }

  /** JShell tells the classes of one declaration apart by letters after its number. */
  private static String declaration(String unit) {
    return unit.replaceAll("(?<=\\d)[A-Z]+", "");
  }

  private String current(String unit) {
    return Objects.requireNonNull(currentOfDeclaration.get(declaration(unit)));
  }

  private void write(ClassNode type, Set<String> mentioned) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    Remapper collector =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String name) {
            mentioned.add(name.replace('/', '.'));
            return name;
          }

          @Override
          public String mapInnerClassName(String name, String outer, String simpleName) {
            return simpleName;
          }
        };
    type.accept(new ClassRemapper(writer, collector));
    try {
      Path file = folder.resolve(type.name + ".class");
      Files.createDirectories(file.getParent());
      Files.write(file, writer.toByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write the cell's classes to " + folder, e);
    }
  }

  /**
   * The class whose field holds the value of a variable that {@code owner} declares. All
   * declarations of one name and type share a field, so declaring it again loses nothing.
   */
  public String storage(String owner) {
    return storage.getOrDefault(owner, owner);
  }

  /** The declared classes. */
  public Hierarchy hierarchy() {
    return hierarchy;
  }

  /** The versions now in force. */
  public Versions versions() {
    return versions;
  }

  /** The class that now holds the code of a notebook class. */
  public String body(String className) {
    int version = hierarchy.isLocal(className) ? 0 : versions.of(Names.unit(className));
    return Names.body(className, version);
  }

  /** The named classes of a unit, its wrapper first. */
  public List<String> namedClasses(String unit) {
    return Objects.requireNonNull(linked.get(unit)).namedClasses;
  }

  /** A digest of the newest code of the declaration that a unit was compiled from. */
  public String codeDigest(String unit) {
    return Objects.requireNonNull(linked.get(current(unit))).code;
  }

  /** What a method of a body mentions; null if the method has no code. */
  public @Nullable Facts facts(String body, String signature) {
    return facts.get(body + "." + signature);
  }

  void record(String body, String signature, Facts found) {
    facts.put(body + "." + signature, found);
  }
}
