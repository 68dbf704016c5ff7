package kindling.repl.link;

import static java.lang.invoke.LambdaMetafactory.FLAG_SERIALIZABLE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.F_NEW;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.POP;

import java.lang.invoke.LambdaMetafactory;
import java.util.Arrays;
import java.util.function.Consumer;
import kindling.repl.link.Facts.Member;
import kindling.repl.runtime.Binding;
import kindling.repl.runtime.Links;
import kindling.repl.runtime.Names;
import kindling.repl.runtime.Scope;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Writes the lambdas of one body. Every lambda is made serialisable, so that it can travel inside a
 * function, and is wrapped in a second lambda of the same type when it must run in a scope.
 */
final class Lambdas {
  private static final int GENERATED = ACC_PUBLIC | ACC_STATIC | ACC_SYNTHETIC;
  private static final Type BINDING = Type.getType(Binding.class);
  private static final MethodInsnNode METAFACTORY =
      Emit.call(LambdaMetafactory.class, "altMetafactory");

  private final String shell;
  private final ClassNode body;
  private final Consumer<MethodNode> addCode;
  private int references;

  /**
   * A lambda's code, and the call that stands in for its creation.
   *
   * @param code a method of the body
   */
  record Site(Member code, MethodInsnNode creation) {}

  /** {@code addCode} rewrites a method and adds it to the body. */
  Lambdas(String shell, ClassNode body, Consumer<MethodNode> addCode) {
    this.shell = shell;
    this.body = body;
    this.addCode = addCode;
  }

  static boolean isLambda(InvokeDynamicInsnNode indy) {
    return indy.bsm.getOwner().equals(METAFACTORY.owner);
  }

  /** Whether Spark calls this serialisable interface on the driver only, as in foreachBatch. */
  static boolean runsOnDriver(String functionType) {
    return functionType.equals("org/apache/spark/api/java/function/VoidFunction2");
  }

  String bodyName() {
    return body.name;
  }

  Site link(InvokeDynamicInsnNode indy, int line) {
    Member code = code(indy, line);
    String name = "bind$" + code.name();
    // A field's initialiser appears in each constructor.
    if (body.methods.stream().noneMatch(method -> method.name.equals(name))) {
      addBind(name, indy, code);
    }
    return new Site(code, new MethodInsnNode(INVOKESTATIC, body.name, name, indy.desc));
  }

  /** The static method of the body that the lambda runs. A method reference is given one. */
  private Member code(InvokeDynamicInsnNode indy, int line) {
    Handle target = (Handle) indy.bsmArgs[1];
    boolean constructs = target.getTag() == H_NEWINVOKESPECIAL;
    String descriptor =
        constructs || target.getTag() == H_INVOKESTATIC
            ? target.getDesc()
            : Emit.withReceiver(target.getOwner(), target.getDesc());
    if (target.getOwner().equals(shell) && target.getName().startsWith("lambda$")) {
      return new Member(body.name, target.getName(), descriptor);
    }
    Type[] parameters = Type.getArgumentTypes(descriptor);
    Type[] captured = Type.getArgumentTypes(indy.desc);
    System.arraycopy(captured, 0, parameters, 0, captured.length);
    Type result =
        constructs ? Type.getObjectType(target.getOwner()) : Type.getReturnType(descriptor);
    MethodNode method = generated("lambda$ref$" + references++, result, parameters);
    Label start = new Label();
    method.visitLabel(start);
    method.visitLineNumber(line, start);
    if (constructs) {
      method.visitTypeInsn(NEW, target.getOwner());
      method.visitInsn(DUP);
    }
    Emit.loadArguments(method, method.desc, 0);
    int opcode =
        switch (target.getTag()) {
          case H_INVOKESTATIC -> INVOKESTATIC;
          case H_INVOKEINTERFACE -> INVOKEINTERFACE;
          case H_INVOKESPECIAL, H_NEWINVOKESPECIAL -> INVOKESPECIAL;
          default -> INVOKEVIRTUAL;
        };
    method.visitMethodInsn(
        opcode, target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
    Emit.returnResult(method);
    method.maxLocals = Type.getArgumentsAndReturnSizes(method.desc) >> 2;
    addCode.accept(method);
    return new Member(body.name, method.name, method.desc);
  }

  /**
   * Writes {@code lambda = make(captured); b = bind(lambda); return b == null ? lambda : wrap(b)}.
   */
  private void addBind(String name, InvokeDynamicInsnNode indy, Member code) {
    Type function = Type.getReturnType(indy.desc);
    boolean serialisable =
        indy.bsmArgs.length > 3 && ((int) indy.bsmArgs[3] & FLAG_SERIALIZABLE) != 0;
    MethodNode make = addFactory(indy, code, Type.getArgumentTypes(indy.desc));
    MethodNode wrap = addFactory(indy, addEntry(indy, "enter$" + code.name()), BINDING);

    MethodNode bind = generated(name, function, Type.getArgumentTypes(indy.desc));
    Label unbound = new Label();
    Emit.loadArguments(bind, indy.desc, 0);
    bind.visitMethodInsn(INVOKESTATIC, body.name, make.name, make.desc, false);
    bind.visitInsn(DUP);
    bind.visitLdcInsn(serialisable && !runsOnDriver(function.getInternalName()) ? 1 : 0);
    bind.instructions.add(Emit.call(Binding.class, "ofLambda"));
    bind.visitInsn(DUP);
    bind.visitJumpInsn(IFNULL, unbound);
    bind.visitMethodInsn(INVOKESTATIC, body.name, wrap.name, wrap.desc, false);
    bind.visitInsn(ARETURN);
    bind.visitLabel(unbound);
    Object[] stack = {function.getInternalName(), BINDING.getInternalName()};
    bind.visitFrame(F_NEW, 0, new Object[0], 2, stack);
    bind.visitInsn(POP);
    bind.visitInsn(ARETURN);
    body.methods.add(bind);
  }

  /** Writes the wrapper's code, which calls the bound lambda inside its scope. */
  private Member addEntry(InvokeDynamicInsnNode indy, String name) {
    Type erased = (Type) indy.bsmArgs[0];
    Type instantiated = (Type) indy.bsmArgs[2];
    String function = Type.getReturnType(indy.desc).getInternalName();
    String binding = BINDING.getInternalName();
    String descriptor = Emit.withReceiver(binding, instantiated.getDescriptor());
    MethodNode entry = generated(name, erased.getReturnType(), Type.getArgumentTypes(descriptor));
    entry.visitVarInsn(ALOAD, 0);
    String scope = Type.getMethodDescriptor(Type.getType(Scope.class));
    entry.visitMethodInsn(INVOKEVIRTUAL, binding, "scope", scope, false);
    Emit.callInScope(
        entry,
        () -> {
          entry.visitVarInsn(ALOAD, 0);
          entry.visitMethodInsn(INVOKEVIRTUAL, binding, "lambda", "()Ljava/lang/Object;", false);
          entry.visitTypeInsn(CHECKCAST, function);
          Emit.loadArguments(entry, instantiated.getDescriptor(), 1);
          entry.visitMethodInsn(INVOKEINTERFACE, function, indy.name, erased.getDescriptor(), true);
        });
    body.methods.add(entry);
    return new Member(body.name, name, entry.desc);
  }

  private MethodNode addFactory(InvokeDynamicInsnNode indy, Member code, Type... captured) {
    Object[] arguments = Arrays.copyOf(indy.bsmArgs, Math.max(4, indy.bsmArgs.length));
    arguments[1] = new Handle(H_INVOKESTATIC, body.name, code.name(), code.descriptor(), false);
    arguments[3] = FLAG_SERIALIZABLE | (arguments[3] instanceof Integer flags ? flags : 0);
    MethodNode factory =
        generated(Names.FACTORY + code.name(), Type.getReturnType(indy.desc), captured);
    Emit.loadArguments(factory, factory.desc, 0);
    Handle bootstrap =
        new Handle(H_INVOKESTATIC, METAFACTORY.owner, METAFACTORY.name, METAFACTORY.desc, false);
    factory.visitInvokeDynamicInsn(indy.name, factory.desc, bootstrap, arguments);
    factory.visitInsn(ARETURN);
    body.methods.add(factory);
    return factory;
  }

  /** Adds the method through which Java reads the body's lambdas from a stream. */
  void addDeserialiser() {
    String descriptor = "(Ljava/lang/invoke/SerializedLambda;)Ljava/lang/Object;";
    int access = ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC;
    MethodNode method = new MethodNode(access, "$deserializeLambda$", descriptor, null, null);
    method.visitVarInsn(ALOAD, 0);
    method.visitLdcInsn(Type.getObjectType(body.name));
    method.instructions.add(Emit.call(Links.class, "revive"));
    method.visitInsn(ARETURN);
    body.methods.add(method);
  }

  private static MethodNode generated(String name, Type result, Type... parameters) {
    return new MethodNode(
        GENERATED, name, Type.getMethodDescriptor(result, parameters), null, null);
  }
}
