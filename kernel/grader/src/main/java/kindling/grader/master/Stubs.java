package kindling.grader.master;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import kindling.grader.master.Master.Part;
import kindling.grader.master.Regions.Region;
import kindling.repl.Declaration;
import kindling.repl.Declaration.Kind;
import kindling.repl.JavaText;
import org.apache.commons.lang3.StringUtils;

/** Puts code that compiles, and stops as "not attempted", in the place of a cell's solutions. */
final class Stubs {
  private static final String PROMPT = "// YOUR CODE HERE";
  private static final String THROW = "throw notAttempted();";
  private static final Pattern IMPORTED =
      Pattern.compile(
          "\\b(java\\.(lang|util|time|math)|org\\.apache\\.spark\\.(sql|api\\.java)|kindling\\.frames)\\.(?=[A-Z])");
  private static final Pattern TYPE_HEADER =
      Pattern.compile("\\b(class|interface|enum|record)\\s+\\w+[^{};]*$");

  private final Part part;
  private final List<Declaration> needed;

  /** {@code needed} is what the solution declares and other cells use. */
  Stubs(Part part, List<Declaration> needed) {
    this.part = part;
    this.needed = needed;
  }

  String source() {
    List<Region> regions = part.regions().all();
    if (regions.size() == 1) {
      // With no markers, the whole cell is the solution, but for a magic that heads it.
      List<String> lines = regions.get(0).lines();
      int kept = part.cell().isCode() && !lines.isEmpty() && lines.get(0).startsWith("%%") ? 1 : 0;
      regions =
          List.of(
              new Region(false, "", lines.subList(0, kept)),
              new Region(true, "", lines.subList(kept, lines.size())));
    }
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < regions.size(); i++) {
      Region region = regions.get(i);
      if (region.secret()) {
        String after = code(regions.subList(i + 1, regions.size()));
        stub(code(regions.subList(0, i)), region.text(), after)
            .forEach(line -> lines.add(region.indent() + line));
      } else {
        lines.addAll(region.lines());
      }
    }
    return String.join("\n", lines);
  }

  /** Without comments, literals or the space around it. */
  private static String code(List<Region> regions) {
    return JavaText.mask(String.join("\n", regions.stream().map(Region::text).toList())).strip();
  }

  private List<String> stub(String before, String solution, String after) {
    if (!part.cell().isCode()) {
      return List.of("YOUR ANSWER HERE");
    }
    if (before.startsWith("%%sql")) {
      return List.of("-- YOUR CODE HERE");
    }
    String code = JavaText.mask(solution).strip();
    String java = before.replaceAll("(?m)^\\s*%.*", "").strip();
    if (!java.isEmpty() && !java.matches("(?s).*[;{}]")) {
      String end = code.endsWith(";") ? ";" : code.endsWith(",") ? "," : "";
      // In the middle of a chain of calls, nothing can stand for the missing ones.
      String value = (code.startsWith(".") ? "" : "todo()") + end;
      return value.isEmpty() ? List.of(PROMPT) : List.of(PROMPT, value);
    }
    int block = openBrace(java);
    if (block < 0) {
      return declarations(solution);
    }
    if (TYPE_HEADER.matcher(java.substring(0, block)).find()) {
      return List.of(PROMPT);
    }
    // Java refuses a statement that follows a throw.
    return List.of(PROMPT, after.startsWith("}") ? THROW : "todo();");
  }

  /** The offset of the innermost brace that is still open, or -1. */
  private static int openBrace(String code) {
    int depth = 0;
    for (int i = code.length() - 1; i >= 0; i--) {
      depth += code.charAt(i) == '}' ? 1 : code.charAt(i) == '{' ? -1 : 0;
      if (depth < 0) {
        return i;
      }
    }
    return -1;
  }

  /** Methods come first, as the first variable's stub stops the cell. */
  private List<String> declarations(String solution) {
    List<String> methods = new ArrayList<>();
    List<String> variables = new ArrayList<>();
    String code = JavaText.mask(solution).replaceAll("\\s", "");
    for (Declaration declaration : needed) {
      String source = JavaText.mask(declaration.source());
      if (!code.contains(source.replaceAll("\\s", ""))) {
        continue;
      }
      if (declaration.kind() == Kind.VARIABLE) {
        variables.add("%s %s = todo();".formatted(type(declaration, source), declaration.name()));
      } else if (declaration.kind() == Kind.METHOD) {
        int body = source.indexOf('{', source.indexOf(declaration.name()));
        String header =
            StringUtils.normalizeSpace(
                source.substring(0, body).replaceAll("@\\w+(\\([^)]*\\))?", ""));
        methods.addAll(List.of(header + " {", "  " + PROMPT, "  " + THROW, "}"));
      }
    }
    if (methods.isEmpty() || !variables.isEmpty()) {
      methods.add(PROMPT);
      methods.addAll(variables.isEmpty() ? List.of("todo();") : variables);
    }
    return methods;
  }

  /**
   * An inferred type may be one that is not imported, or has no name, and then it stays inferred.
   */
  private static String type(Declaration variable, String source) {
    String type = IMPORTED.matcher(variable.type()).replaceAll("").replace(",", ", ");
    boolean inferred = source.matches("(?s)(final\\s+)?var\\s.*");
    return inferred && !type.matches("\\w[\\w<>,? \\[\\]]*") ? "var" : type;
  }
}
