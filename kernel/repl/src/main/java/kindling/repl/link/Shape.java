package kindling.repl.link;

import static org.objectweb.asm.Opcodes.NEW;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.util.Textifier;
import org.objectweb.asm.util.TraceMethodVisitor;

/**
 * Digests of a unit, blind to line numbers.
 *
 * @param members its classes, fields and method signatures
 * @param pinned what else its shells hold: constants, annotations and code that cannot move
 * @param code all of its code
 * @param placeholder whether JShell stubbed it out because something that it uses is undefined
 */
record Shape(String members, String pinned, String code, boolean placeholder) {

  /** Takes a unit that was read as version 0, so that local classes have comparable names. */
  static Shape of(Unit unit) {
    TreeSet<String> members = new TreeSet<>();
    TreeSet<String> pinned = new TreeSet<>();
    boolean pinsClosures = false;
    for (ClassNode type : unit.namedClasses()) {
      members.add(line(type.name, type.access, type.signature, type.superName, type.interfaces));
      pinned.add(line(type.name, type.permittedSubclasses, annotations(type.visibleAnnotations)));
      if (type.recordComponents != null) {
        members.add(line(type.name, type.recordComponents.stream().map(c -> c.name).toList()));
      }
      for (FieldNode field : type.fields) {
        if (!field.name.equals(Split.ASSERTIONS_FLAG)) {
          members.add(line(type.name, field.name, field.desc, field.signature));
          String annotations = annotations(field.visibleAnnotations);
          pinned.add(line(type.name, field.name, field.access, field.value, annotations));
        }
      }
      for (MethodNode method : type.methods) {
        List<AbstractInsnNode> fixed = Split.pinned(type, false, method);
        if (!fixed.isEmpty()) {
          pinned.add(line(type.name, method.name, method.desc, text(fixed)));
          pinsClosures |= fixed.stream().anyMatch(insn -> makesClosure(unit, insn));
        }
        if (!Split.isBodyOnly(method) && !method.name.equals("<clinit>")) {
          String name = type.name + method.name + method.desc;
          members.add(line(name, method.access, method.signature, method.exceptions));
          pinned.add(line(name, annotations(method.visibleAnnotations)));
        }
      }
    }
    String code =
        unit.classes().stream()
            .flatMap(type -> type.methods.stream())
            .map(method -> line(method.name, text(List.of(method.instructions.toArray()))))
            .collect(Collectors.joining());
    return new Shape(
        DigestUtils.sha256Hex(members.toString()),
        DigestUtils.sha256Hex(pinned + (pinsClosures ? code : "")),
        DigestUtils.sha256Hex(code),
        code.contains("jdk/jshell/spi/SPIResolutionException"));
  }

  /** Whether shells of this shape can run the other's code. */
  boolean fits(Shape other) {
    // A placeholder is often brief: a typing mistake in a method that the class calls.
    return members.equals(other.members) && (other.placeholder || pinned.equals(other.pinned));
  }

  private static boolean makesClosure(Unit unit, AbstractInsnNode insn) {
    return (insn instanceof InvokeDynamicInsnNode indy && Lambdas.isLambda(indy))
        || (insn.getOpcode() == NEW && unit.locals().contains(((TypeInsnNode) insn).desc));
  }

  private static String line(Object... parts) {
    return Arrays.toString(parts);
  }

  private static String annotations(List<AnnotationNode> annotations) {
    Textifier text = new Textifier();
    for (AnnotationNode annotation :
        Objects.requireNonNullElse(annotations, List.<AnnotationNode>of())) {
      annotation.accept(new TraceMethodVisitor(text).visitAnnotation(annotation.desc, true));
    }
    return text.getText().toString();
  }

  private static String text(List<AbstractInsnNode> code) {
    Textifier text = new Textifier();
    TraceMethodVisitor visitor = new TraceMethodVisitor(text);
    code.stream().filter(insn -> insn.getOpcode() >= 0).forEach(insn -> insn.accept(visitor));
    return text.getText().toString();
  }
}
