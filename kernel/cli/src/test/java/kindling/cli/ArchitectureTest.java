package kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** Holds the compiled modules to the rules in docs/architecture.md. */
class ArchitectureTest {
  private static final Map<String, Set<String>> MAY_USE =
      Map.of(
          "frames", Set.of(),
          "forecast", Set.of("frames"),
          "metrics", Set.of("frames"),
          "checks", Set.of("frames", "metrics"),
          "repl", Set.of(),
          "jupyter", Set.of("repl", "frames", "forecast", "metrics", "checks"),
          "grader", Set.of("repl"),
          "cli", Set.of("repl", "frames", "forecast", "metrics", "checks", "jupyter", "grader"));

  /** The parts of Spark's published Javadoc that Kindling uses. Add to it from there alone. */
  private static final Pattern PUBLIC_SPARK =
      Pattern.compile(
          "org/apache/spark/("
              + String.join(
                  "|",
                  "(api/java|api/java/function|api/plugin|broadcast|rdd)/[^/]+",
                  "sql/(expressions/|types/)?[^/]+",
                  "Partitioner|SparkConf|SparkContext|SparkException|TaskContext|TaskKilledException",
                  "scheduler/SparkListenerEvent|storage/StorageLevel|util/TaskCompletionListener")
              + ")");

  private static String moduleOf(String className) {
    String top = className.split("/", -1)[1];
    return top.equals("samples") ? "jupyter" : top;
  }

  private static List<String> violations(String module, byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    Set<String> named = new TreeSet<>();
    Remapper collector =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String name) {
            named.add(name);
            return name;
          }
        };
    reader.accept(new ClassRemapper(new ClassWriter(0), collector), 0);

    String user = reader.getClassName();
    boolean maySeeInside = user.matches("kindling/" + module + "/spark/[^/]+");
    List<String> found = new ArrayList<>();
    for (String name : named) {
      if (name.startsWith("kindling/")
          && !moduleOf(name).equals(module)
          && !MAY_USE.get(module).contains(moduleOf(name))) {
        found.add("%s uses %s, which %s may not depend on".formatted(user, name, module));
      } else if (name.startsWith("org/apache/spark/")
          && !maySeeInside
          && !PUBLIC_SPARK.matcher(name).matches()) {
        found.add("%s uses %s outside kindling.%s.spark".formatted(user, name, module));
      }
    }
    return found;
  }

  private static List<Path> find(Path folder, int depth, String ending) throws IOException {
    try (Stream<Path> files = Files.walk(folder, depth)) {
      return files.filter(file -> file.toString().endsWith(ending)).toList();
    }
  }

  @Test
  void dependenciesPointOneWayAndSparksInternalsStayInTheirPackages() throws IOException {
    List<Path> modules = find(Path.of(".."), 2, "pom.xml").stream().map(Path::getParent).toList();
    assertThat(modules).contains(Path.of("../frames"), Path.of("../cli"));
    List<String> found = new ArrayList<>();
    for (Path folder : modules) {
      String module = folder.getFileName().toString();
      List<Path> classes = find(folder.resolve("target/classes"), Integer.MAX_VALUE, ".class");
      assertThat(MAY_USE).containsKey(module);
      assertThat(classes).as(module).isNotEmpty();
      for (Path file : classes) {
        found.addAll(violations(module, Files.readAllBytes(file)));
      }
    }
    assertThat(found).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "kindling/grader/A,        kindling/jupyter/KernelMain,                 may not depend on",
    "kindling/metrics/spark/A, kindling/checks/Checks,                      may not depend on",
    "kindling/frames/table/A,  org/apache/spark/sql/catalyst/InternalRow,   outside kindling.frames",
    "kindling/jupyter/A,       org/apache/spark/sql/classic/SparkSession,   outside kindling.jupyter",
    "kindling/repl/runtime/A,  org/apache/spark/util/Utils,                 outside kindling.repl"
  })
  void aCallThatBreaksARuleIsFound(String caller, String called, String message) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V17, 0, caller, null, "java/lang/Object", null);
    MethodVisitor method = writer.visitMethod(Opcodes.ACC_STATIC, "f", "()V", null, null);
    method.visitMethodInsn(Opcodes.INVOKESTATIC, called, "g", "()V", false);
    assertThat(violations(moduleOf(caller), writer.toByteArray()))
        .singleElement()
        .asString()
        .contains(called, message);
  }
}
