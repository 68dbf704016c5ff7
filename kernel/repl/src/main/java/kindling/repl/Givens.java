package kindling.repl;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import jdk.jshell.ImportSnippet;
import jdk.jshell.JShell;
import jdk.jshell.MethodSnippet;
import jdk.jshell.PersistentSnippet;
import jdk.jshell.Snippet;
import jdk.jshell.TypeDeclSnippet;
import jdk.jshell.VarSnippet;
import kindling.repl.Declaration.Kind;
import kindling.repl.Evaluator.Outcome;
import kindling.repl.runtime.Names;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an instructor's cells, the given ones, apart from a student's in one notebook.
 *
 * <p>Given code is compiled, and compiled again whenever JShell sees fit, with only the master's
 * imports, the given names and the names that students were asked for. What the student has
 * declared over a given name is set aside while a given cell needs that name. The student's own
 * cells see everything, as in any notebook.
 */
public final class Givens {
  /**
   * What given code may see of the cells that students write.
   *
   * @param names each as {@link Declaration#key} writes it
   * @param imports the statements that the master has in those cells; null if any import will do
   */
  public record Asked(Set<String> names, @Nullable List<String> imports) {}

  /**
   * What a cell did to the notebook's names.
   *
   * @param changed the given variables that it changed
   * @param restored the given names that it needed, and that the student had changed
   */
  public record Effects(List<Declaration> declared, List<String> changed, List<String> restored) {}

  private final JShell shell;
  private final Snippets snippets;
  private final Evaluator evaluator;
  private final Variables variables;
  private final StaticFields statics;
  private final GivenValues values;
  private final Compilers compilers;

  /** The given declarations, by JShell's id, which a student's replacement shares. */
  private final Map<String, PersistentSnippet> given = new LinkedHashMap<>();

  private final GivenImports imports = new GivenImports();
  private final List<PersistentSnippet> setAside = new ArrayList<>();
  private final Set<String> restored = new TreeSet<>();
  private Set<PersistentSnippet> before = Set.of();
  private @Nullable Asked asked;
  private boolean inGivenCell;

  Givens(
      JShell shell,
      Snippets snippets,
      Evaluator evaluator,
      Variables variables,
      StaticFields statics,
      GivenValues values,
      Compilers compilers) {
    this.shell = shell;
    this.snippets = snippets;
    this.evaluator = evaluator;
    this.variables = variables;
    this.statics = statics;
    this.values = values;
    this.compilers = compilers;
  }

  /** Whether the cell that is running is an instructor's. */
  public boolean isGivenCell() {
    return inGivenCell;
  }

  /** Whether a notebook class holds only an instructor's code. */
  public boolean isGiven(String className) {
    return snippets.membersOf(Names.unit(className)).stream().allMatch(snippets::isGiven);
  }

  /**
   * Gets ready for a cell. Call {@link #end} after it, even if this fails.
   *
   * @param allowed null to keep nothing apart, as in a master
   */
  public void begin(String code, boolean isGiven, @Nullable Asked allowed)
      throws CompileError, ExecutionException {
    asked = allowed;
    inGivenCell = isGiven;
    restored.clear();
    try {
      if (!isGiven) {
        values.beforeStudentCell(JavaText.names(code));
      }
      if (allowed != null) {
        compilers.editWith(
            new ImportFilter(shell, snippets, this::allowsImport, this::allowsName)::edit);
        remember(active(), false);
        if (allowed.imports != null) {
          allowed.imports.forEach(imports::add);
        }
        if (isGiven) {
          restore(needed(code), allowed.names);
        }
      }
    } finally {
      before = Set.copyOf(active());
    }
  }

  /**
   * Runs a statement of the cell. A student's copy of a given variable's declaration runs as the
   * given one, and a given class to which they only add methods stays the given class.
   */
  Outcome evaluate(Source statement) throws CompileError, ExecutionException {
    PersistentSnippet repeated = inGivenCell || asked == null ? null : repeatedBy(statement.text());
    Outcome outcome = evaluator.evaluate(statement, inGivenCell || repeated instanceof VarSnippet);
    if (inGivenCell && asked != null) {
      outcome.assigned().forEach(name -> values.assigned(name, statement));
    } else if (repeated instanceof VarSnippet) {
      values.adopt(repeated.name());
    } else if (repeated != null) {
      outcome.declarations().forEach(theirs -> given.put(repeated.id(), theirs));
    }
    return outcome;
  }

  private @Nullable PersistentSnippet repeatedBy(String code) {
    Set<String> names = JavaText.names(code);
    for (PersistentSnippet own : given.values()) {
      String text = snippets.sourceOf(own).text();
      if (names.contains(own.name())
          && (own instanceof TypeDeclSnippet
              ? Repeats.onlyAddsMethods(text, code)
              : own instanceof VarSnippet
                  && values.isMadeBy(own.name(), code)
                  && isIntact(needed(code), own))) {
        return own;
      }
    }
    return null;
  }

  /** Whether the student has changed none of these names, other than the one being declared. */
  private boolean isIntact(Set<String> names, PersistentSnippet declared) {
    return given.values().stream()
        .filter(own -> names.contains(own.name()) && !own.equals(declared))
        .allMatch(
            own -> own instanceof VarSnippet ? values.isIntact(own.name()) : rivals(own).isEmpty());
  }

  /** Gives the student back what was set aside for the cell. */
  public Effects end() {
    // A variable that is only declared again, to keep it, has no cell.
    List<PersistentSnippet> fresh =
        active().stream()
            .filter(snippet -> !before.contains(snippet))
            .filter(snippet -> !snippets.sourceOf(snippet).cell().isEmpty())
            .filter(snippet -> snippets.isGiven(snippet) == inGivenCell)
            .toList();
    List<Declaration> declared = fresh.stream().map(this::describe).toList();
    for (PersistentSnippet snippet : fresh) {
      if (snippet instanceof TypeDeclSnippet) {
        boolean hasFields = inGivenCell && shell.status(snippet) == Snippet.Status.VALID;
        values.declared(
            snippet.name(),
            hasFields ? statics.of(snippets.unit(snippet), snippet.name()) : List.of());
      }
    }
    if (!inGivenCell) {
      return new Effects(declared, values.afterStudentCell(), List.of());
    }
    inGivenCell = false;
    remember(fresh, true);
    for (PersistentSnippet theirs : setAside) {
      if (fresh.stream().noneMatch(snippet -> snippet.id().equals(theirs.id()))) {
        declareAgain(theirs);
      }
    }
    setAside.clear();
    declared.forEach(declaration -> restored.remove(declaration.name()));
    List<String> newVariables =
        declared.stream().filter(d -> d.kind() == Kind.VARIABLE).map(Declaration::name).toList();
    return new Effects(declared, values.afterGivenCell(newVariables), List.copyOf(restored));
  }

  private void declareAgain(PersistentSnippet theirs) {
    try {
      evaluator.evaluate(snippets.sourceOf(theirs), false);
    } catch (CompileError | ExecutionException noLongerFits) {
      // The given declaration stays, and the student's later cells fail if they need their own.
    }
  }

  /** A variable that is not new may be a student's copy, whose cell is not a given one. */
  private void remember(List<PersistentSnippet> declarations, boolean isNew) {
    for (PersistentSnippet snippet : declarations.stream().filter(snippets::isGiven).toList()) {
      if (snippet instanceof ImportSnippet) {
        imports.add(statement(snippet));
      } else if (!(snippet instanceof VarSnippet) || isNew) {
        given.put(snippet.id(), snippet);
      }
    }
  }

  /** The names in the code, and in all of the given code that it can reach. */
  private Set<String> needed(String code) {
    Set<String> needed = new HashSet<>();
    Deque<String> work = new ArrayDeque<>(JavaText.names(code));
    for (String name; (name = work.poll()) != null; ) {
      if (needed.add(name)) {
        for (PersistentSnippet snippet : given.values()) {
          if (snippet.name().equals(name)) {
            work.addAll(JavaText.names(snippets.sourceOf(snippet).text()));
          }
        }
      }
    }
    return needed;
  }

  private void restore(Set<String> needed, Set<String> theirNames)
      throws CompileError, ExecutionException {
    for (String wanted : imports.missing(needed, shell.imports().map(this::statement).toList())) {
      List<PersistentSnippet> earlier = active();
      evaluator.evaluate(Source.of("imports", wanted), true);
      earlier.stream().filter(old -> !shell.status(old).isActive()).forEach(setAside::add);
    }
    for (PersistentSnippet own : List.copyOf(given.values())) {
      if (!(own instanceof VarSnippet)
          && needed.contains(own.name())
          && !theirNames.contains(key(own))) {
        restore(own);
      }
    }
    List<String> changed =
        values.restore(
            name ->
                needed.contains(GivenValues.head(name))
                    && !theirNames.contains(Kind.VARIABLE.key(name)));
    restored.addAll(changed);
    for (PersistentSnippet own : List.copyOf(given.values())) {
      if (own instanceof VarSnippet
          && changed.contains(own.name())
          && !values.isIntact(own.name())) {
        makeAgain(own);
      }
    }
  }

  /**
   * A value whose class has been declared again cannot be put back, so its statements run again.
   */
  private void makeAgain(PersistentSnippet variable) throws CompileError, ExecutionException {
    Source from = snippets.sourceOf(variable);
    Source rest = new Source(from.cell(), from.whole(), from.start(), from.whole().length());
    for (Source next : snippets.split(rest)) {
      if (JavaText.mentions(next.text(), variable.name())) {
        evaluator.evaluate(next, true);
      }
    }
    values.adopt(variable.name());
  }

  /** The student's declarations that replace a given one, or could take its calls. */
  private List<PersistentSnippet> rivals(PersistentSnippet own) {
    return active().stream()
        .filter(other -> !snippets.isGiven(other) && !other.equals(own))
        .filter(other -> other.id().equals(own.id()) || competes(other, own))
        .toList();
  }

  private void restore(PersistentSnippet own) throws CompileError, ExecutionException {
    for (PersistentSnippet other : rivals(own)) {
      setAside.add(other);
      if (!Repeats.isSame(statement(own), statement(other))) {
        restored.add(own.name());
      }
      if (!other.id().equals(own.id())) {
        variables.mend(snippets.drop(other));
      }
    }
    if (!shell.status(own).isActive()) {
      evaluator.evaluate(snippets.sourceOf(own), true);
      remember(active(), false);
    }
  }

  /** Whether one method is an overload that could take a call that is meant for the other. */
  private static boolean competes(Snippet first, Snippet second) {
    return first instanceof MethodSnippet a
        && second instanceof MethodSnippet b
        && a.name().equals(b.name())
        && (arity(a) == arity(b)
            || Stream.of(a, b).anyMatch(m -> m.parameterTypes().endsWith("]")));
  }

  private static int arity(MethodSnippet method) {
    String types = method.parameterTypes();
    while (types.matches(".*<[^<>]*>.*")) {
      types = types.replaceAll("<[^<>]*>", "");
    }
    return StringUtils.split(types, ',').length;
  }

  private boolean allowsImport(String statement) {
    return asked == null || asked.imports == null || imports.contains(statement);
  }

  /** What stands under a given name is allowed, as it is set aside before a given cell runs. */
  private boolean allowsName(String key) {
    return asked == null
        || asked.names.contains(key)
        || given.values().stream().anyMatch(own -> key(own).equals(key));
  }

  private static String key(PersistentSnippet snippet) {
    return Kind.of(snippet).key(snippet.name());
  }

  private List<PersistentSnippet> active() {
    return shell
        .snippets()
        .filter(snippet -> snippet instanceof PersistentSnippet && shell.status(snippet).isActive())
        .map(PersistentSnippet.class::cast)
        .toList();
  }

  private Declaration describe(PersistentSnippet snippet) {
    String type = snippet instanceof VarSnippet variable ? variable.typeName() : "";
    return new Declaration(Kind.of(snippet), snippet.name(), type, statement(snippet));
  }

  private String statement(Snippet snippet) {
    return snippets.sourceOf(snippet).text();
  }
}
