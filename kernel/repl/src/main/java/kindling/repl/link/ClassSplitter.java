package kindling.repl.link;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_RECORD;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACC_TRANSIENT;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import kindling.repl.link.Hierarchy.Role;
import kindling.repl.runtime.HandOver;
import kindling.repl.runtime.Links;
import kindling.repl.runtime.Names;
import kindling.repl.runtime.Scope;
import kindling.repl.runtime.Scoped;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** Turns a compiled class into its shell, in place, and moves its code to a new body class. */
final class ClassSplitter {
  private static final String SCOPE_FIELD = "kindling$scope";
  private static final String FROZEN_FIELD = "kindling$frozen";
  private static final String SCOPE = Type.getDescriptor(Scope.class);
  private static final String SERIALIZABLE = "java/io/Serializable";

  private final Linker linker;
  private final Unit unit;
  private final ClassNode shell;
  private final ClassNode body = new ClassNode();
  private final Lambdas lambdas;
  private final boolean local;
  private final boolean isInterface;
  private final Role role;

  ClassSplitter(Linker linker, Unit unit, ClassNode type) {
    this.linker = linker;
    this.unit = unit;
    this.shell = type;
    this.local = unit.locals().contains(type.name);
    this.isInterface = (type.access & ACC_INTERFACE) != 0;
    this.role = isInterface ? Role.DATA : linker.hierarchy().role(type.name);
    int access = ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC;
    body.visit(type.version, access, unit.body(type.name), null, "java/lang/Object", null);
    this.lambdas = new Lambdas(type.name, body, this::addLambdaCode);
  }

  /** Returns the body. */
  ClassNode split() {
    for (MethodNode method : List.copyOf(shell.methods)) {
      if (Split.isBodyOnly(method)) {
        shell.methods.remove(method);
        if (!method.name.equals("$deserializeLambda$")) {
          method.desc = staticDescriptor(method);
          method.access = ACC_PUBLIC | ACC_STATIC | ACC_SYNTHETIC;
          method.signature = null;
          method.parameters = null;
          addLambdaCode(method);
        }
      } else if (method.instructions.size() > 0) {
        split(method);
      }
    }
    lambdas.addDeserialiser();
    openShell();
    if (!Split.hasOwnInitialiser(shell, local)) {
      addInitialiser();
    }
    if (role != Role.DATA) {
      addScope();
    }
    body.sourceFile = shell.sourceFile;
    // Reflection checks that a local class and its enclosing class name each other.
    shell.innerClasses.stream()
        .filter(inner -> inner.outerName == null)
        .forEach(body.innerClasses::add);
    if (shell.outerClass != null) {
      shell.visitOuterClass(unit.body(shell.outerClass), null, null);
    }
    return body;
  }

  private void addLambdaCode(MethodNode method) {
    rewrite(method);
    body.methods.add(method);
  }

  private void rewrite(MethodNode method) {
    Facts facts = new CodeRewriter(linker, shell, lambdas, method).rewrite();
    linker.record(body.name, method.name + method.desc, facts);
  }

  private String staticDescriptor(MethodNode method) {
    return (method.access & ACC_STATIC) != 0
        ? method.desc
        : Emit.withReceiver(shell.name, method.desc);
  }

  private void split(MethodNode method) {
    List<AbstractInsnNode> pinned = Split.pinned(shell, local, method);
    boolean staysWhole = pinned.size() == method.instructions.size();
    rewrite(method);
    if (staysWhole) {
      return;
    }
    // An instance method's name differs, as its new descriptor may be a static method's.
    String name =
        switch (method.name) {
          case "<init>" -> "new$";
          case "<clinit>" -> Names.STATIC_INITIALISER;
          default -> (method.access & ACC_STATIC) != 0 ? method.name : method.name + "$";
        };
    MethodNode moved =
        new MethodNode(ACC_PUBLIC | ACC_STATIC, name, staticDescriptor(method), null, null);
    moved.instructions = method.instructions;
    moved.tryCatchBlocks = method.tryCatchBlocks;
    moved.localVariables = pinned.isEmpty() ? method.localVariables : null;
    body.methods.add(moved);
    method.instructions = new InsnList();
    method.tryCatchBlocks = new ArrayList<>();
    method.localVariables = null;
    method.visibleLocalVariableAnnotations = null;
    method.invisibleLocalVariableAnnotations = null;
    if (method.name.equals("<clinit>")) {
      shell.methods.remove(method);
    } else if (pinned.isEmpty()) {
      addStub(method, moved, runsInScope(method));
    } else {
      takePrologue(method, moved, pinned.get(pinned.size() - 1));
      addStub(method, moved, false);
    }
  }

  /** A function's other methods, such as setters, are for the notebook to call. */
  private boolean runsInScope(MethodNode method) {
    return (method.access & ACC_STATIC) == 0
        && switch (role) {
          case DATA -> false;
          case CLOSURE -> true;
          case FUNCTION ->
              linker.hierarchy().libraryMethods(shell.name).contains(method.name + method.desc);
        };
  }

  private static void takePrologue(
      MethodNode constructor, MethodNode moved, AbstractInsnNode last) {
    int line = 0;
    while (constructor.instructions.getLast() != last) {
      AbstractInsnNode insn = moved.instructions.getFirst();
      moved.instructions.remove(insn);
      constructor.instructions.add(insn);
      line = insn instanceof LineNumberNode number ? number.line : line;
    }
    LabelNode start = new LabelNode();
    moved.instructions.insert(new LineNumberNode(line, start));
    moved.instructions.insert(start);
  }

  private void addStub(MethodNode stub, MethodNode moved, boolean inScope) {
    Runnable call =
        () -> {
          Emit.loadArguments(stub, moved.desc, 0);
          if (local) {
            stub.visitMethodInsn(INVOKESTATIC, body.name, moved.name, moved.desc, false);
          } else {
            stub.visitInvokeDynamicInsn(moved.name, moved.desc, Emit.bootstrap("dispatch"));
          }
        };
    if (inScope) {
      stub.visitVarInsn(ALOAD, 0);
      stub.visitFieldInsn(GETFIELD, shell.name, SCOPE_FIELD, SCOPE);
      Emit.callInScope(stub, call);
    } else {
      call.run();
      Emit.returnResult(stub);
    }
  }

  /** Lets bodies at the shell's members, and Spark at the shell. */
  private void openShell() {
    shell.access |= ACC_PUBLIC;
    shell.nestHostClass = null;
    shell.nestMembers = null;
    shell.fields.removeIf(field -> field.name.equals(Split.ASSERTIONS_FLAG));
    for (FieldNode field : shell.fields) {
      boolean isStatic = (field.access & ACC_STATIC) != 0;
      // Serialisation looks for these two by their modifiers.
      if (!isInterface
          && !(isStatic && field.name.matches("serial(VersionUID|PersistentFields)"))) {
        field.access &= ~(ACC_PRIVATE | ACC_FINAL);
      }
    }
    shell.methods.stream()
        .filter(method -> method.name.equals("<init>"))
        .forEach(constructor -> constructor.access &= ~ACC_PRIVATE);
    // Not below a library class, whose own fields would be left behind in silence.
    boolean plain = shell.superName.matches("java/lang/(Object|Record)");
    if (plain && !isInterface && !shell.interfaces.contains(SERIALIZABLE)) {
      addInterface(SERIALIZABLE);
    }
  }

  private void addInterface(String name) {
    shell.interfaces.add(name);
    if (shell.signature != null) {
      shell.signature += Type.getObjectType(name).getDescriptor();
    }
  }

  private void addInitialiser() {
    MethodNode initialiser = new MethodNode(ACC_STATIC, "<clinit>", "()V", null, null);
    initialiser.visitLdcInsn(Type.getObjectType(shell.name));
    initialiser.instructions.add(Emit.call(Links.class, "initialise"));
    initialiser.visitInsn(RETURN);
    shell.methods.add(initialiser);
  }

  private void addScope() {
    // Serialisation makes a record from its components alone, which would drop the scope.
    shell.recordComponents = null;
    shell.access &= ~ACC_RECORD;
    Role inherited = linker.hierarchy().role(Objects.requireNonNull(shell.superName));
    if (inherited == role) {
      return;
    }
    addScopeField(SCOPE_FIELD, role == Role.CLOSURE ? ACC_TRANSIENT : 0, "kindlingBind");
    addInterface(Type.getInternalName(role == Role.CLOSURE ? Scoped.class : Scoped.ForSpark.class));
    if (role == Role.FUNCTION) {
      addScopeField(FROZEN_FIELD, ACC_TRANSIENT, "kindlingThawedFrom");
      Hierarchy hierarchy = linker.hierarchy();
      String hook = "writeReplace()Ljava/lang/Object;";
      // An accumulator has its own.
      if (hierarchy.methodOwner(shell.name, hook) == null
          && !hierarchy.libraryMethods(shell.name).contains(hook)) {
        addWriteReplace();
      }
    }
  }

  private void addScopeField(String field, int access, String setter) {
    shell.fields.add(new FieldNode(ACC_SYNTHETIC | access, field, SCOPE, null, null));
    MethodNode set =
        new MethodNode(ACC_PUBLIC | ACC_SYNTHETIC, setter, "(" + SCOPE + ")V", null, null);
    set.visitVarInsn(ALOAD, 0);
    set.visitVarInsn(ALOAD, 1);
    set.visitFieldInsn(PUTFIELD, shell.name, field, SCOPE);
    set.visitInsn(RETURN);
    shell.methods.add(set);
  }

  private void addWriteReplace() {
    MethodNode replace =
        new MethodNode(
            ACC_PUBLIC | ACC_SYNTHETIC, "writeReplace", "()Ljava/lang/Object;", null, null);
    replace.visitVarInsn(ALOAD, 0);
    replace.visitVarInsn(ALOAD, 0);
    replace.visitFieldInsn(GETFIELD, shell.name, FROZEN_FIELD, SCOPE);
    replace.instructions.add(Emit.call(HandOver.class, "serialForm"));
    Emit.returnResult(replace);
    shell.methods.add(replace);
  }
}
