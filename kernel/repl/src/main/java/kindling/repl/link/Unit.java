package kindling.repl.link;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import kindling.repl.runtime.Names;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;

/**
 * One version of a JShell wrapper class and the classes inside it.
 *
 * @param classes the wrapper first
 * @param locals the names of anonymous and local classes. They are part of a method's code, so each
 *     version has its own, under a name that ends in the version.
 */
record Unit(String name, int version, List<ClassNode> classes, Set<String> locals) {

  static Unit read(String name, int version, Map<String, byte[]> compiled) {
    Map<String, ClassNode> written = new HashMap<>();
    List<String> names = new ArrayList<>(List.of(name));
    for (int i = 0; i < names.size(); i++) {
      ClassNode type = new ClassNode();
      new ClassReader(compiled.get(names.get(i))).accept(type, ClassReader.EXPAND_FRAMES);
      written.put(type.name, type);
      if (type.nestMembers != null) {
        names.addAll(type.nestMembers);
      }
    }
    Map<String, String> renamed = new HashMap<>();
    names.stream()
        .filter(type -> isLocal(type, written))
        .forEach(type -> renamed.put(type, type + "$$" + version));
    Remapper remapper =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String type) {
            return renamed.getOrDefault(type, type);
          }

          @Override
          public String mapInnerClassName(String type, String outer, String simpleName) {
            return simpleName;
          }
        };
    List<ClassNode> classes = new ArrayList<>();
    for (String type : names) {
      ClassNode copy = new ClassNode();
      Objects.requireNonNull(written.get(type)).accept(new ClassRemapper(copy, remapper));
      classes.add(copy);
    }
    return new Unit(name, version, classes, new HashSet<>(renamed.values()));
  }

  private static boolean isLocal(String name, Map<String, ClassNode> written) {
    ClassNode type = Objects.requireNonNull(written.get(name));
    return type.outerClass != null
        || type.innerClasses.stream()
            .anyMatch(
                inner ->
                    inner.name.equals(name)
                        && inner.outerName != null
                        && isLocal(inner.outerName, written));
  }

  /** The class that holds this version's code for one of the unit's classes. */
  String body(String className) {
    return Names.body(className, locals.contains(className) ? 0 : version);
  }

  List<ClassNode> namedClasses() {
    return classes.stream().filter(type -> !locals.contains(type.name)).toList();
  }
}
