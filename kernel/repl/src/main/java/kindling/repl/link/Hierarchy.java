package kindling.repl.link;

import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kindling.repl.runtime.Names;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.Partitioner;
import org.apache.spark.sql.expressions.Aggregator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

/** The notebook's classes as their authors declared them. Class names have slashes. */
public final class Hierarchy {
  /** Whether a class's objects carry a scope. */
  enum Role {
    /** Data: its methods see whatever their caller sees. */
    DATA,
    /** Behaviour that may run later: it keeps the scope of the function that made it. */
    CLOSURE,
    /** A function for Spark: it gets a scope of its own. */
    FUNCTION
  }

  private record Header(
      List<String> supertypes,
      boolean local,
      boolean value,
      Map<String, Integer> fields,
      Map<String, Integer> methods) {}

  private static final List<Class<?>> BEHAVIOURS =
      List.of(Iterator.class, Iterable.class, Runnable.class, Callable.class, Comparator.class);

  private final ClassLoader loader;
  private final Map<String, Header> headers = new ConcurrentHashMap<>();

  Hierarchy(ClassLoader loader) {
    this.loader = loader;
  }

  void add(ClassNode type, boolean local) {
    Map<String, Integer> fields = new HashMap<>();
    boolean isEnum = (type.access & ACC_ENUM) != 0;
    type.fields.forEach(field -> fields.put(field.name, field.access));
    Map<String, Integer> methods = new HashMap<>();
    type.methods.forEach(method -> methods.put(method.name + method.desc, method.access));
    List<String> supertypes = new ArrayList<>(List.of(type.superName));
    supertypes.addAll(type.interfaces);
    boolean value = isEnum || type.superName.equals("java/lang/Record");
    headers.put(type.name, new Header(supertypes, local, value, fields, methods));
  }

  /** Whether the class is anonymous or local, and so belongs to one version of its unit. */
  public boolean isLocal(String name) {
    return header(name).local;
  }

  private Header header(String name) {
    return Objects.requireNonNull(headers.get(name), name);
  }

  /** The class and its notebook supertypes: superclasses first, then interfaces. */
  public List<String> lineage(String name) {
    Set<String> found = new LinkedHashSet<>();
    for (String c = name; headers.containsKey(c); c = header(c).supertypes.get(0)) {
      found.add(c);
    }
    for (String type : List.copyOf(found)) {
      header(type).supertypes.stream().skip(1).forEach(face -> found.addAll(lineage(face)));
    }
    return List.copyOf(found);
  }

  /** The named notebook classes that are, extend or implement this one. */
  public List<String> namedSubtypes(String name) {
    return headers.keySet().stream()
        .filter(other -> !isLocal(other) && lineage(other).contains(name))
        .toList();
  }

  /** The notebook class that declares the field that {@code owner} has under this name. */
  @Nullable String fieldOwner(String owner, String field) {
    return lineage(owner).stream()
        .filter(type -> header(type).fields.containsKey(field))
        .findFirst()
        .orElse(null);
  }

  /**
   * Whether a static field is neither the compiler's nor an enum constant, which each JVM makes.
   */
  boolean isVariable(String owner, String field) {
    return (header(owner).fields.getOrDefault(field, 0) & (ACC_SYNTHETIC | ACC_ENUM)) == 0;
  }

  /** The notebook class whose method, given by name and descriptor, {@code owner} has. */
  public @Nullable String methodOwner(String owner, String method) {
    return lineage(owner).stream()
        .filter(type -> header(type).methods.containsKey(method))
        .findFirst()
        .orElse(null);
  }

  int methodAccess(String owner, String method) {
    return headers.containsKey(owner) ? header(owner).methods.getOrDefault(method, 0) : 0;
  }

  /** The methods, by name and descriptor, through which library code can call the class. */
  public Set<String> libraryMethods(String name) {
    return librarySupertypes(name).stream()
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .map(method -> method.getName() + Type.getMethodDescriptor(method))
        .collect(Collectors.toSet());
  }

  Role role(String name) {
    if (!headers.containsKey(name)) {
      return Role.DATA;
    }
    Set<Class<?>> supertypes = librarySupertypes(name);
    if (supertypes.contains(Throwable.class) || supertypes.contains(Enum.class)) {
      return Role.DATA;
    }
    if (supertypes.stream().anyMatch(Hierarchy::isSparkFunction)
        || supertypes.containsAll(List.of(Comparator.class, Serializable.class))) {
      return Role.FUNCTION;
    }
    boolean behaviour =
        supertypes.stream()
            .anyMatch(t -> BEHAVIOURS.contains(t) || t.getName().startsWith("java.util.function."));
    return !header(name).value && (behaviour || isLocal(name)) ? Role.CLOSURE : Role.DATA;
  }

  boolean isEnum(String name) {
    return header(name).supertypes.contains("java/lang/Enum");
  }

  /**
   * Whether a library's parameter of this type takes a function. Accumulators must not be copied.
   */
  boolean takesFunction(Type parameter) {
    if (parameter.getSort() != Type.OBJECT) {
      return false;
    }
    Class<?> type = load(parameter.getInternalName());
    return type == Comparator.class
        || type == Aggregator.class
        || type == Partitioner.class
        || (type.isInterface() && isSparkFunction(type));
  }

  private static boolean isSparkFunction(Class<?> type) {
    String name = type.getName();
    return (name.startsWith("org.apache.spark.") || name.startsWith("kindling."))
        && Serializable.class.isAssignableFrom(type)
        && !Lambdas.runsOnDriver(Type.getInternalName(type));
  }

  private Set<Class<?>> librarySupertypes(String name) {
    Set<Class<?>> found = new LinkedHashSet<>();
    for (String type : lineage(name)) {
      for (String supertype : header(type).supertypes) {
        if (!Names.isNotebook(supertype)) {
          ClassUtils.hierarchy(load(supertype), ClassUtils.Interfaces.INCLUDE).forEach(found::add);
        }
      }
    }
    return found;
  }

  /** Loads a class without initialising it. */
  public Class<?> load(String name) {
    try {
      return Class.forName(name.replace('/', '.'), false, loader);
    } catch (ClassNotFoundException e) {
      throw new LinkageError(name, e);
    }
  }
}
