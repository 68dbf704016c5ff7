package kindling.repl;

import java.net.URLClassLoader;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.Snippet;
import kindling.repl.link.Linker;
import kindling.repl.runtime.Names;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Reports what each cell's compiled classes use, before they run. It reads bytecode, so it makes no
 * difference how the source spells a name. The classes of added jars are left out.
 */
public final class References {
  private static final int TEXT_LIMIT = 200;

  private final Snippets snippets;
  private final Linker linker;
  private final URLClassLoader added;
  private final Set<List<String>> reported = new HashSet<>();
  private @Nullable Consumer<Reference> listener;

  References(Snippets snippets, Linker linker, URLClassLoader added) {
    this.snippets = snippets;
    this.linker = linker;
    this.added = added;
  }

  /** Sets who hears of each cell's first use of each name. */
  public void reportTo(Consumer<Reference> watcher) {
    listener = watcher;
    linker.inspectWith(this::scan);
  }

  /** Reports a use that is not in a class, such as a magic's. */
  public void report(String name, Source where, boolean given) {
    report(name, where, where.line(0), given);
  }

  private void report(String name, Source where, int line, boolean given) {
    if (listener != null && reported.add(List.of(name, where.cell(), String.valueOf(given)))) {
      String text = where.whole().lines().skip(Math.max(0, line - 1L)).findFirst().orElse("");
      listener.accept(
          new Reference(
              name, where.cell(), line, StringUtils.abbreviate(text.strip(), TEXT_LIMIT), given));
    }
  }

  private void scan(ClassNode type) {
    String unit = Names.unit(type.name);
    type.interfaces.forEach(implemented -> use(implemented, "class", unit, 0));
    for (MethodNode method : type.methods) {
      boolean generated = (method.access & Opcodes.ACC_SYNTHETIC) != 0;
      if (generated && method.name.equals("$deserializeLambda$")) {
        continue;
      }
      int line = 0;
      for (AbstractInsnNode insn : method.instructions) {
        if (insn instanceof LineNumberNode number) {
          line = number.line;
        } else if (insn instanceof MethodInsnNode call) {
          use(call.owner, call.name, unit, line);
        } else if (insn instanceof FieldInsnNode field) {
          use(field.owner, field.name, unit, line);
        } else if (insn instanceof LdcInsnNode load) {
          useConstant(load.cst, unit, line);
        } else if (insn instanceof InvokeDynamicInsnNode dynamic) {
          for (Object argument : dynamic.bsmArgs) {
            useConstant(argument, unit, line);
          }
        }
      }
    }
  }

  private void useConstant(Object constant, String unit, int line) {
    if (constant instanceof Handle member) {
      use(member.getOwner(), member.getName(), unit, line);
    } else if (constant instanceof Type type && type.getSort() == Type.ARRAY) {
      useConstant(type.getElementType(), unit, line);
    } else if (constant instanceof Type type && type.getSort() == Type.OBJECT) {
      use(type.getInternalName(), "class", unit, line);
    }
  }

  /** {@code line} is as {@link CellLine} encodes it, or 0 for the statement as a whole. */
  private void use(String owner, String member, String unit, int line) {
    String name = nameOf(owner, member, unit);
    if (name != null) {
      List<Snippet> members = snippets.membersOf(unit);
      Source where = snippets.sourceOf(members.get(CellLine.cellIndex(line, members.size())));
      report(
          name,
          where,
          line == 0 ? where.line(0) : CellLine.line(line, members.size()),
          members.stream().allMatch(snippets::isGiven));
    }
  }

  private @Nullable String nameOf(String owner, String member, String user) {
    if (!Names.isNotebook(owner)) {
      boolean ofLibrary = !owner.startsWith("[") && !isFromAddedJar(owner + ".class");
      return ofLibrary ? owner.replace('/', '.') + "#" + member : null;
    }
    return snippets.membersOf(Names.unit(owner)).stream()
        .filter(snippet -> snippet instanceof DeclarationSnippet own && own.name().equals(member))
        .filter(snippet -> !owner.equals(user))
        .map(snippet -> Reference.nameOf(snippets.sourceOf(snippet).cell(), member))
        .findFirst()
        .orElse(null);
  }

  private boolean isFromAddedJar(String file) {
    return added.findResource(file) != null && added.getParent().getResource(file) == null;
  }
}
