package kindling.repl.link;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.F_NEW;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.TOP;

import java.lang.reflect.Method;
import java.util.Arrays;
import kindling.repl.runtime.Context;
import kindling.repl.runtime.Links;
import kindling.repl.runtime.Scope;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Small pieces of bytecode that several parts of the linker write. */
final class Emit {
  private Emit() {}

  /** A call of the one public static method of this name. */
  static MethodInsnNode call(Class<?> owner, String name) {
    Method method =
        Arrays.stream(owner.getMethods())
            .filter(candidate -> candidate.getName().equals(name))
            .findFirst()
            .orElseThrow();
    return new MethodInsnNode(
        INVOKESTATIC, Type.getInternalName(owner), name, Type.getMethodDescriptor(method));
  }

  static Handle bootstrap(String name) {
    MethodInsnNode call = call(Links.class, name);
    return new Handle(H_INVOKESTATIC, call.owner, name, call.desc, false);
  }

  /** The descriptor with the receiver as a first parameter. */
  static String withReceiver(String owner, String descriptor) {
    return "(" + Type.getObjectType(owner).getDescriptor() + descriptor.substring(1);
  }

  /** Pushes the descriptor's parameters from the local slots that start at {@code slot}. */
  static void loadArguments(MethodNode code, String descriptor, int slot) {
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      code.visitVarInsn(parameter.getOpcode(ILOAD), slot);
      slot += parameter.getSize();
    }
  }

  static void returnResult(MethodNode code) {
    code.visitInsn(Type.getReturnType(code.desc).getOpcode(IRETURN));
  }

  /** Enters the scope on the stack, makes the call, leaves the scope and returns the result. */
  static void callInScope(MethodNode code, Runnable call) {
    int outer = Type.getArgumentsAndReturnSizes(code.desc) >> 2;
    Label start = new Label();
    Label end = new Label();
    Label failed = new Label();
    code.visitTryCatchBlock(start, end, failed, null);
    code.instructions.add(call(Context.class, "enter"));
    code.visitVarInsn(ASTORE, outer);
    code.visitLabel(start);
    call.run();
    code.visitLabel(end);
    code.visitVarInsn(ALOAD, outer);
    code.instructions.add(call(Context.class, "leave"));
    returnResult(code);

    Object[] locals = new Object[outer + 1];
    Arrays.fill(locals, TOP);
    locals[outer] = Type.getInternalName(Scope.class);
    code.visitLabel(failed);
    code.visitFrame(F_NEW, locals.length, locals, 1, new Object[] {"java/lang/Throwable"});
    code.visitVarInsn(ALOAD, outer);
    code.instructions.add(call(Context.class, "leave"));
    code.visitInsn(ATHROW);
  }
}
