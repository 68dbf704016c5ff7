package kindling.repl.link;

import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.NEW;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The rules for which code stays in a shell, where it can never change, and which moves. */
final class Split {
  static final String ASSERTIONS_FLAG = "$assertionsDisabled";

  private Split() {}

  /** Whether the method is a statement's or an initialiser's code, which only a cell calls. */
  static boolean isStatement(MethodNode method) {
    return method.name.startsWith("do_it$");
  }

  /** Whether the shell needs no trace of the method. */
  static boolean isBodyOnly(MethodNode method) {
    boolean synthetic = (method.access & ACC_SYNTHETIC) != 0;
    return isStatement(method)
        || (synthetic
            && (method.name.startsWith("lambda$") || method.name.equals("$deserializeLambda$")));
  }

  /** The leading instructions that the JVM lets no other class run. */
  static List<AbstractInsnNode> pinned(ClassNode type, boolean local, MethodNode method) {
    List<AbstractInsnNode> all = List.of(method.instructions.toArray());
    if (method.name.equals("<clinit>")) {
      return hasOwnInitialiser(type, local) ? all : List.of();
    }
    if (!method.name.equals("<init>")) {
      return List.of();
    }
    int parameterSlots = Type.getArgumentsAndReturnSizes(method.desc) >> 2;
    List<AbstractInsnNode> prologue = new ArrayList<>();
    int unconstructed = 0;
    for (AbstractInsnNode insn : all) {
      prologue.add(insn);
      boolean hasLocal = insn instanceof VarInsnNode variable && variable.var >= parameterSlots;
      if (hasLocal || method.tryCatchBlocks.stream().anyMatch(block -> block.start == insn)) {
        return all;
      }
      if (insn.getOpcode() == NEW) {
        unconstructed++;
      } else if (isConstructorCall(insn) && unconstructed-- == 0) {
        break;
      }
    }
    return prologue;
  }

  /** Whether every JVM runs the class's static initialiser, as it sets final fields. */
  static boolean hasOwnInitialiser(ClassNode type, boolean local) {
    return local || (type.access & (ACC_ENUM | ACC_INTERFACE)) != 0;
  }

  static boolean isConstructorCall(AbstractInsnNode insn) {
    return insn instanceof MethodInsnNode call && call.name.equals("<init>");
  }
}
