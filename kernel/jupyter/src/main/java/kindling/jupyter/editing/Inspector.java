package kindling.jupyter.editing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import kindling.jupyter.display.Values;
import kindling.repl.Repl;
import org.apache.commons.io.IOUtils;

/** Shift+Tab: JShell's signatures, each with its Javadoc if it is Kindling's. */
public final class Inspector {
  private static final List<String> PACKAGES =
      List.of("frames", "checks", "metrics", "forecast", "samples", "jupyter", "jupyter/plots");
  private static final Pattern METHOD =
      Pattern.compile("(\\w+)(?:<[^(]*>)?\\.(?:<[^(]*>)?(\\w+)\\(([^)]*)\\)");

  private final Map<String, Map<String, String>> commentsByClass = new HashMap<>();

  /** Empty if nothing is known of what is at the cursor. */
  public String describe(Repl repl, String code, int cursor) {
    return repl.assistant().signatures(Completer.withoutMagics(code), cursor).stream()
        .filter(signature -> !signature.matches(".*\\(.*\\bscala\\..*"))
        .map(
            signature ->
                (Values.withoutPackages(signature) + "\n" + comment(signature).indent(4)).strip())
        .collect(Collectors.joining("\n\n"));
  }

  private String comment(String signature) {
    Matcher method = METHOD.matcher(signature);
    if (!method.find()) {
      String type = signature.replaceAll("<.*|.*[.:]", "").strip();
      return commentsByClass.computeIfAbsent(type, Inspector::read).getOrDefault("", "");
    }
    String parameters = method.group(3);
    while (parameters.contains("<")) {
      parameters = parameters.replaceAll("<[^<>]*>", "");
    }
    List<String> types =
        Stream.of(parameters.split(", ")).map(p -> simple(p.replaceFirst(" \\w+$", ""))).toList();
    return commentsByClass
        .computeIfAbsent(method.group(1), Inspector::read)
        .getOrDefault(method.group(2) + types, "");
  }

  /** A type's name without package, arguments, annotations or array marks. */
  private static String simple(String type) {
    return type.replaceAll("@[\\w.]+\\s*|<.*|\\.\\.\\.|\\[]", "").replaceAll(".*\\.", "").strip();
  }

  /** A class's comments by method name and parameter types; its own is under the empty key. */
  private static Map<String, String> read(String className) {
    URL source =
        PACKAGES.stream()
            .map(
                p ->
                    Inspector.class.getResource(
                        "/kindling/sources/" + p + "/" + className + ".java"))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    if (source == null) {
      return Map.of();
    }
    JavaFileObject file =
        new SimpleJavaFileObject(URI.create("string:///Source.java"), JavaFileObject.Kind.SOURCE) {
          @Override
          public CharSequence getCharContent(boolean ignoreErrors) throws IOException {
            return IOUtils.toString(source, UTF_8);
          }
        };
    JavacTask task =
        (JavacTask)
            ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, null, null, null, List.of(file));
    Map<String, String> comments = new HashMap<>();
    try {
      CompilationUnitTree unit = task.parse().iterator().next();
      Trees trees = Trees.instance(task);
      ClassTree type = (ClassTree) unit.getTypeDecls().get(0);
      comments.put("", plain(trees, unit, type));
      for (Tree member : type.getMembers()) {
        if (member instanceof MethodTree method) {
          List<String> types =
              method.getParameters().stream().map(p -> simple(p.getType().toString())).toList();
          comments.put(method.getName() + types.toString(), plain(trees, unit, method));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return comments;
  }

  private static String plain(Trees trees, CompilationUnitTree unit, Tree declaration) {
    String comment = trees.getDocComment(TreePath.getPath(unit, declaration));
    return Objects.requireNonNullElse(comment, "")
        .replaceAll("</?(p|pre)>", "")
        .replaceAll("\\{@(?:code|link)\\s+#?((?:[^{}]|\\{[^{}]*})*)}", "$1")
        .replaceAll("(?m)^ ", "")
        .strip();
  }
}
