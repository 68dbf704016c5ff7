package kindling.repl.link;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.H_GETFIELD;
import static org.objectweb.asm.Opcodes.H_INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.H_PUTFIELD;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import kindling.repl.link.Facts.Member;
import kindling.repl.link.Hierarchy.Role;
import kindling.repl.runtime.Binding;
import kindling.repl.runtime.HandOver;
import kindling.repl.runtime.Interrupts;
import kindling.repl.runtime.Links;
import kindling.repl.runtime.Names;
import kindling.repl.spark.RowEncoders;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Rewrites the instructions of one method so that they can run in a body, and notes its facts. */
final class CodeRewriter {
  private record StandIn(Class<?> owner, String name) {}

  private static final Map<String, StandIn> STAND_INS =
      Map.of(
          "java/lang/System.exit",
          new StandIn(Links.class, "exit"),
          "java/lang/Runtime.exit",
          new StandIn(Links.class, "exit"),
          "java/lang/Runtime.halt",
          new StandIn(Links.class, "exit"),
          "org/apache/spark/api/java/JavaSparkContext.broadcast",
          new StandIn(HandOver.class, "broadcast"),
          "org/apache/spark/sql/Encoders.bean",
          new StandIn(RowEncoders.class, "bean"));

  private final Linker linker;
  private final Hierarchy hierarchy;
  private final ClassNode type;
  private final Lambdas lambdas;
  private final MethodNode method;
  private final InsnList code;
  private final Facts facts = new Facts();
  private int unconstructed;
  private int line;

  CodeRewriter(Linker linker, ClassNode type, Lambdas lambdas, MethodNode method) {
    this.linker = linker;
    this.hierarchy = linker.hierarchy();
    this.type = type;
    this.lambdas = lambdas;
    this.method = method;
    this.code = method.instructions;
  }

  Facts rewrite() {
    for (Type parameter : Type.getArgumentTypes(method.desc)) {
      mention(parameter);
    }
    pollInLoops();
    for (AbstractInsnNode insn : code.toArray()) {
      if (insn instanceof LineNumberNode number) {
        line = number.line;
      } else if (insn instanceof TypeInsnNode use) {
        mention(Type.getObjectType(use.desc));
        unconstructed += use.getOpcode() == NEW ? 1 : 0;
      } else if (insn instanceof FieldInsnNode field) {
        rewriteField(field);
      } else if (insn instanceof MethodInsnNode call) {
        rewriteCall(call);
      } else if (insn instanceof InvokeDynamicInsnNode indy && Lambdas.isLambda(indy)) {
        Lambdas.Site site = lambdas.link(indy, line);
        facts.lambdas().add(site.code());
        code.set(indy, site.creation());
      }
    }
    if (!method.name.startsWith("<")) {
      code.insert(Emit.call(Interrupts.class, "poll"));
    }
    return facts;
  }

  private void mention(Type used) {
    Type element = used.getSort() == Type.ARRAY ? used.getElementType() : used;
    if (element.getSort() == Type.OBJECT && Names.isNotebook(element.getInternalName())) {
      facts.types().add(element.getInternalName());
    }
  }

  /** Polls before each backward jump. Frames stay valid, as a poll leaves the stack alone. */
  private void pollInLoops() {
    Set<LabelNode> passed = new HashSet<>();
    for (AbstractInsnNode insn : code.toArray()) {
      if (insn instanceof LabelNode label) {
        passed.add(label);
      } else if (targets(insn).stream().anyMatch(passed::contains)) {
        code.insertBefore(insn, Emit.call(Interrupts.class, "poll"));
      }
    }
  }

  private static List<LabelNode> targets(AbstractInsnNode insn) {
    List<LabelNode> targets = new ArrayList<>();
    if (insn instanceof JumpInsnNode jump) {
      targets.add(jump.label);
    } else if (insn instanceof TableSwitchInsnNode table) {
      targets.addAll(table.labels);
      targets.add(table.dflt);
    } else if (insn instanceof LookupSwitchInsnNode lookup) {
      targets.addAll(lookup.labels);
      targets.add(lookup.dflt);
    }
    return targets;
  }

  private void rewriteField(FieldInsnNode field) {
    String owner = hierarchy.fieldOwner(field.owner, field.name);
    int opcode = field.getOpcode();
    mention(Type.getType(field.desc));
    if (field.name.equals(Split.ASSERTIONS_FLAG)) {
      code.set(field, new InsnNode(opcode == GETSTATIC ? ICONST_0 : POP));
    } else if (opcode == GETSTATIC || opcode == PUTSTATIC) {
      if (owner != null && hierarchy.isVariable(owner, field.name)) {
        rewriteVariable(field, linker.storage(owner));
      } else if (owner == null && opcode == GETSTATIC) {
        facts.libraryReads().add(new Member(field.owner, field.name, field.desc));
      }
    } else if (owner != null && opcode == PUTFIELD && hierarchy.isEnum(owner)) {
      facts.writes().add(new Member(owner, field.name, field.desc));
    } else if (owner == null && field.owner.equals(type.name)) {
      boolean get = opcode == GETFIELD;
      String descriptor = Emit.withReceiver(type.name, accessor(get, field.desc));
      viaShell(field, field.name, descriptor, get ? H_GETFIELD : H_PUTFIELD, type.name, type.name);
    }
  }

  private void rewriteVariable(FieldInsnNode field, String owner) {
    boolean get = field.getOpcode() == GETSTATIC;
    (get ? facts.reads() : facts.writes()).add(new Member(owner, field.name, field.desc));
    field.owner = owner;
    boolean ownInitialiser = method.name.equals("<clinit>") && owner.equals(type.name);
    if (!Split.isStatement(method) && !ownInitialiser) {
      code.set(
          field,
          new InvokeDynamicInsnNode(
              field.name,
              accessor(get, field.desc),
              Emit.bootstrap("variable"),
              Type.getObjectType(owner)));
    }
  }

  private static String accessor(boolean get, String fieldType) {
    return get ? "()" + fieldType : "(" + fieldType + ")V";
  }

  private void rewriteCall(MethodInsnNode call) {
    Member member = new Member(call.owner, call.name, call.desc);
    facts.calls().add(member);
    mention(Type.getReturnType(call.desc));
    boolean isStatic = call.getOpcode() == INVOKESTATIC;
    String descriptor = isStatic ? call.desc : Emit.withReceiver(call.owner, call.desc);
    handOverFunctions(call);
    StandIn standIn = standIn(call);
    if (standIn != null) {
      String owner = Type.getInternalName(standIn.owner);
      code.set(call, new MethodInsnNode(INVOKESTATIC, owner, standIn.name, descriptor));
    } else if (Split.isConstructorCall(call)) {
      if (unconstructed > 0) {
        unconstructed--;
        bindNewObject(call);
      }
    } else if (call.owner.equals(type.name) && call.name.startsWith("do_it$")) {
      // The initialiser of a var has a method of its own, and this caller is no line of the cell.
      call.owner = lambdas.bodyName();
      Stream.of(code.toArray()).filter(LineNumberNode.class::isInstance).forEach(code::remove);
    } else if ((hierarchy.methodAccess(call.owner, member.signature()) & ACC_PRIVATE) != 0) {
      int kind = isStatic ? H_INVOKESTATIC : H_INVOKEVIRTUAL;
      viaShell(call, call.name, descriptor, kind, call.owner, call.owner);
    } else if (call.getOpcode() == INVOKESPECIAL) {
      viaShell(call, call.name, descriptor, H_INVOKESPECIAL, type.name, call.owner);
    } else if (mayBeProtected(call, member)) {
      int kind = isStatic ? H_INVOKESTATIC : H_INVOKEVIRTUAL;
      viaShell(call, call.name, descriptor, kind, type.name, call.owner);
    }
  }

  /** Passes each function object in a call of Spark or Kindling through {@link HandOver}. */
  private void handOverFunctions(MethodInsnNode call) {
    if (call.name.equals("toColumn")
        && call.desc.startsWith("()")
        && call.getOpcode() != INVOKESTATIC) {
      code.insertBefore(call, handOver(Type.getObjectType(call.owner)));
    }
    Type[] parameters = Type.getArgumentTypes(call.desc);
    if (!call.owner.matches("(org/apache/spark|kindling)/.*")
        || Stream.of(parameters).noneMatch(hierarchy::takesFunction)) {
      return;
    }
    InsnList spill = new InsnList();
    InsnList reload = new InsnList();
    int slot = method.maxLocals;
    for (Type parameter : parameters) {
      spill.insert(new VarInsnNode(parameter.getOpcode(ISTORE), slot));
      reload.add(new VarInsnNode(parameter.getOpcode(ILOAD), slot));
      if (hierarchy.takesFunction(parameter)) {
        reload.add(handOver(parameter));
      }
      slot += parameter.getSize();
    }
    code.insertBefore(call, spill);
    code.insertBefore(call, reload);
  }

  private static InsnList handOver(Type function) {
    InsnList copy = new InsnList();
    copy.add(Emit.call(HandOver.class, "function"));
    copy.add(new TypeInsnNode(CHECKCAST, function.getInternalName()));
    return copy;
  }

  private static @Nullable StandIn standIn(MethodInsnNode call) {
    boolean fromObjects =
        call.owner.equals("org/apache/spark/sql/SparkSession")
            && call.name.equals("createDataFrame")
            && call.desc.contains("Ljava/lang/Class;)");
    return fromObjects
        ? new StandIn(RowEncoders.class, call.name)
        : STAND_INS.get(call.owner + "." + call.name);
  }

  private boolean mayBeProtected(MethodInsnNode call, Member member) {
    if (call.owner.equals("java/lang/Object")) {
      return call.name.equals("clone") || call.name.equals("finalize");
    }
    boolean inherited =
        call.owner.equals(type.name)
            || (call.owner.equals(type.superName) && call.getOpcode() == INVOKESTATIC);
    return inherited && hierarchy.methodOwner(call.owner, member.signature()) == null;
  }

  private void viaShell(
      AbstractInsnNode insn, String name, String descriptor, int kind, String shell, String owner) {
    code.set(
        insn,
        new InvokeDynamicInsnNode(
            name,
            descriptor,
            Emit.bootstrap("member"),
            kind,
            Type.getObjectType(shell),
            Type.getObjectType(owner)));
  }

  private void bindNewObject(MethodInsnNode constructor) {
    Role role = hierarchy.role(constructor.owner);
    if (role != Role.DATA) {
      InsnList bind = new InsnList();
      bind.add(new InsnNode(DUP));
      bind.add(new InsnNode(role == Role.FUNCTION ? ICONST_1 : ICONST_0));
      bind.add(Emit.call(Binding.class, "ofObject"));
      code.insert(constructor, bind);
    }
  }
}
