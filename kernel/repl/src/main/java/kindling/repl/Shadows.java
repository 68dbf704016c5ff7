package kindling.repl;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.JShell;
import jdk.jshell.MethodSnippet;
import jdk.jshell.VarSnippet;
import kindling.repl.Declaration.Kind;
import kindling.repl.link.Linker;
import kindling.repl.runtime.Names;
import org.apache.commons.lang3.ClassUtils;

/**
 * Keeps a test from using a student's declaration in place of a library's. Such a declaration is
 * dropped only when it gets in the way, so a helper that merely shares a name lives on.
 */
public final class Shadows {
  /** The compiled statement would use a barred declaration, which has now been dropped. */
  static final class Dropped extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** A variable of such a name hides a class or a package. */
  private static final String QUALIFIER = "\\p{Lu}.*|java|javax|org|com|tech|scala|kindling";

  private static final Pattern ON_DEMAND = Pattern.compile("import\\s+static\\s+([\\w.]+)\\.\\*");

  private final JShell shell;
  private final ClassLoader loader;
  private final Snippets snippets;
  private final Variables variables;
  private final Linker linker;
  private final List<Declaration> dropped = new ArrayList<>();
  private Predicate<Declaration> barred = declaration -> false;

  Shadows(JShell shell, Snippets snippets, Variables variables, Linker linker, ClassLoader loader) {
    this.shell = shell;
    this.loader = loader;
    this.snippets = snippets;
    this.variables = variables;
    this.linker = linker;
  }

  /** Everything that is declared now, oldest first. */
  public List<Declaration> declarations() {
    return active().stream().map(this::describe).toList();
  }

  /** Sets what the statements that follow must not use. */
  public void bar(Predicate<Declaration> unwanted) {
    barred = unwanted;
    dropped.clear();
  }

  /** What has been dropped since the last call of {@link #bar}. */
  public List<Declaration> dropped() {
    return List.copyOf(dropped);
  }

  /** Drops imports from notebook classes, which can bring in any name. */
  public void dropNotebookImports() {
    shell
        .imports()
        .filter(line -> line.fullname().startsWith("REPL"))
        .toList()
        .forEach(line -> variables.mend(snippets.drop(line)));
  }

  /** Types and qualifiers change what a name means before anything is compiled. */
  void beforeCompiling(Source statement) {
    suspects(statement).stream()
        .map(DeclarationSnippet::name)
        .distinct()
        .forEach(this::importByName);
    drop(
        statement,
        snippet ->
            describe(snippet).kind() == Kind.TYPE
                || (snippet instanceof VarSnippet && snippet.name().matches(QUALIFIER)));
  }

  /**
   * A method hides all that are imported on demand under its name, but not those imported by name.
   */
  private void importByName(String method) {
    String imports =
        shell
            .imports()
            .flatMap(line -> ON_DEMAND.matcher(line.source()).results())
            .map(found -> found.group(1))
            .filter(owner -> hasStatic(owner, method))
            .map(owner -> "import static %s.%s;".formatted(owner, method))
            .collect(Collectors.joining(" "));
    if (!imports.isEmpty()
        && shell.imports().noneMatch(line -> line.isStatic() && line.name().equals(method))) {
      variables.mend(snippets.eval(imports, Source.of("imports", imports)));
    }
  }

  private boolean hasStatic(String owner, String name) {
    try {
      return Stream.of(ClassUtils.getClass(loader, owner, false).getMethods())
          .anyMatch(
              method -> method.getName().equals(name) && Modifier.isStatic(method.getModifiers()));
    } catch (ClassNotFoundException | LinkageError unusable) {
      return false;
    }
  }

  /** Only the compiler knows which overload or variable a name came to mean. */
  void beforeRunning(Source statement) {
    Set<String> units =
        snippets.mentionedByLatest().stream()
            .filter(Names::isNotebook)
            .map(Names::unit)
            .collect(Collectors.toSet());
    if (drop(
        statement,
        snippet ->
            shell.status(snippet).isDefined()
                && units.contains(linker.storage(snippets.unit(snippet))))) {
      throw new Dropped();
    }
  }

  /** The barred methods that could be why a statement does not compile. */
  List<DeclarationSnippet> suspects(Source statement) {
    return barredIn(statement).filter(MethodSnippet.class::isInstance).toList();
  }

  private Stream<DeclarationSnippet> barredIn(Source statement) {
    return active().stream()
        .filter(
            snippet ->
                barred.test(describe(snippet))
                    && JavaText.mentions(statement.text(), snippet.name()));
  }

  private boolean drop(Source statement, Predicate<DeclarationSnippet> inTheWay) {
    List<DeclarationSnippet> found = barredIn(statement).filter(inTheWay).toList();
    found.forEach(this::drop);
    return !found.isEmpty();
  }

  void drop(DeclarationSnippet snippet) {
    dropped.add(describe(snippet));
    if (snippet instanceof VarSnippet variable) {
      variables.remove(variable);
    } else {
      variables.mend(snippets.drop(snippet));
    }
  }

  /** Declares again a method that was dropped for nothing. */
  void restore(DeclarationSnippet method) {
    dropped.remove(describe(method));
    variables.mend(snippets.reinstate(method));
  }

  private List<DeclarationSnippet> active() {
    return shell
        .snippets()
        .filter(
            snippet -> snippet instanceof DeclarationSnippet && shell.status(snippet).isActive())
        .map(DeclarationSnippet.class::cast)
        .toList();
  }

  private Declaration describe(DeclarationSnippet snippet) {
    Source source = snippets.sourceOf(snippet);
    Kind kind =
        snippet instanceof VarSnippet
            ? Kind.VARIABLE
            : snippet instanceof MethodSnippet ? Kind.METHOD : Kind.TYPE;
    String type = snippet instanceof VarSnippet variable ? variable.typeName() : "";
    return new Declaration(kind, snippet.name(), type, source.cell(), source.text());
  }
}
