package kindling.repl;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.ExpressionSnippet;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.Snippet.Status;
import jdk.jshell.Snippet.SubKind;
import jdk.jshell.SnippetEvent;
import jdk.jshell.TypeDeclSnippet;
import jdk.jshell.VarSnippet;
import kindling.repl.CompileError.Problem;
import kindling.repl.link.Facts;
import kindling.repl.link.Linker;
import org.jspecify.annotations.Nullable;

/** Compiles and runs one statement. If it fails, every name means what it meant before. */
final class Evaluator {
  private static final String RUN = "do_it$";
  private static final Pattern DECLARATION =
      Pattern.compile(
          "(?:final\\s+)?[\\w.]+(?:\\s*<[\\w\\s.,?&<>\\[\\]]*>)?[\\s\\[\\]]*(?<![\\w.])(\\w+)\\s*=(?!=)");

  private static final Pattern BRACKET_OR_NEXT_VARIABLE =
      Pattern.compile("[(){}]|,\\s*\\w+[\\s\\[\\]]*=(?!=)");

  /**
   * What a statement did.
   *
   * @param result the value, if it was an expression that has one
   * @param assigned the variables that it declared or assigned to
   * @param declarations the methods and classes that it declared
   */
  record Outcome(
      @Nullable Result result, List<String> assigned, List<DeclarationSnippet> declarations) {}

  private final JShell shell;
  private final Snippets snippets;
  private final Variables variables;
  private final StaticFields statics;
  private final Linker linker;
  private final Runner runner;
  private final Host host;
  private final Set<TypeDeclSnippet> uninitialised = new LinkedHashSet<>();
  private long runNanos;
  private boolean given;

  Evaluator(
      JShell shell,
      Snippets snippets,
      Variables variables,
      StaticFields statics,
      Linker linker,
      Runner runner,
      Host host) {
    this.shell = shell;
    this.snippets = snippets;
    this.variables = variables;
    this.statics = statics;
    this.linker = linker;
    this.runner = runner;
    this.host = host;
  }

  long runNanos() {
    return runNanos;
  }

  /** {@code isGiven} is whether the statement is the kernel's or an instructor's. */
  Outcome evaluate(Source statement, boolean isGiven) throws CompileError, ExecutionException {
    given = isGiven;
    // Many cells end in a variable's name, which needs no compiler.
    Variable named = variables.get(statement.text());
    if (named != null) {
      return new Outcome(new Result(named.value()), List.of(), List.of());
    }
    String code = statement.text();
    String masked = JavaText.mask(code);
    Matcher declaration = DECLARATION.matcher(masked);
    if (declaration.lookingAt()
        && variables.get(declaration.group(1)) != null
        && JavaText.mentions(
            code.substring(declaration.end(), endOfFirstVariable(masked)), declaration.group(1))) {
      return redeclareFromItself(statement, declaration);
    }
    return evaluate(code, statement);
  }

  /** In {@code int a = 1, b = a}, the comma. */
  private static int endOfFirstVariable(String masked) {
    Matcher mark = BRACKET_OR_NEXT_VARIABLE.matcher(masked);
    for (int depth = 0; mark.find(); ) {
      char found = masked.charAt(mark.start());
      if (found == ',' && depth == 0) {
        return mark.start();
      }
      depth += "({".indexOf(found) >= 0 ? 1 : found == ',' ? 0 : -1;
    }
    return masked.length();
  }

  /** {@code var df = df.limit(1)} reads the old df: the value goes by way of another variable. */
  private Outcome redeclareFromItself(Source statement, Matcher declaration)
      throws CompileError, ExecutionException {
    String code = statement.text();
    String name = declaration.group(1);
    // Of the same length, so that carets stay in place.
    String spare = "$".repeat(name.length());
    String type = code.substring(0, declaration.start(1));
    int end = endOfFirstVariable(JavaText.mask(code));
    if (JavaText.mentions(code.substring(end), name)) {
      String message =
          "%s is declared again from its old value, so declare it in a statement of its own"
              .formatted(name);
      throw new CompileError(List.of(new Problem(statement, "", message, end)));
    }
    Outcome first = evaluate(type + spare + code.substring(declaration.end(1)), statement);
    variables.dropInitialiser(spare);
    Outcome second = evaluate(type + name + " = " + spare + ";", statement);
    shell.variables().filter(v -> v.name().equals(spare)).toList().forEach(this::forget);
    List<String> assigned = new ArrayList<>(first.assigned);
    assigned.set(0, name);
    return new Outcome(null, assigned, second.declarations);
  }

  private Outcome evaluate(String code, Source statement) throws CompileError, ExecutionException {
    List<SnippetEvent> events = snippets.eval(code, statement, given);
    List<Snippet> declared = Snippets.declared(events);
    List<Problem> problems = new ArrayList<>();
    declared.forEach(snippet -> problems.addAll(problems(snippet, statement)));
    if (!problems.isEmpty()) {
      undo(events, declared);
      throw new CompileError(problems);
    }
    Result result = null;
    List<String> assigned = new ArrayList<>();
    List<DeclarationSnippet> declarations = new ArrayList<>();
    int done = 0;
    try {
      prepare(events);
      for (Snippet snippet : declared) {
        if (snippet.subKind().isExecutable() && shell.status(snippet).isDefined()) {
          result = run(snippet, assigned);
        } else if (snippet instanceof DeclarationSnippet declaration) {
          declarations.add(declaration);
        }
        done++;
      }
    } finally {
      for (Snippet failed : declared.subList(done, declared.size())) {
        if (failed instanceof VarSnippet variable) {
          variables.takeBack(variable);
        }
      }
      variables.mend(events);
    }
    return new Outcome(result, assigned, declarations);
  }

  private List<Problem> problems(Snippet snippet, Source statement) {
    Status status = shell.status(snippet);
    if (status == Status.REJECTED || !(status.isDefined() || mayWait(snippet))) {
      List<Problem> problems = snippets.problems(snippet);
      return problems.isEmpty() ? List.of(withoutMessage(snippet, statement)) : problems;
    }
    if (snippet instanceof VarSnippet variable && status.isDefined() && readsItself(variable)) {
      String message = "%s has no value yet, so it cannot be used here".formatted(variable.name());
      return List.of(
          new Problem(statement, "", message, statement.text().lastIndexOf(variable.name())));
    }
    return List.of();
  }

  /**
   * Whether a later declaration could mend a method or a class that has no code yet. A statement
   * cannot wait, as the cell would go on as if it had run.
   */
  private boolean mayWait(Snippet snippet) {
    return !snippet.subKind().isExecutable()
        && shell.diagnostics(snippet).noneMatch(d -> d.getCode().startsWith("compiler.err.limit"));
  }

  private Problem withoutMessage(Snippet snippet, Source statement) {
    List<String> missing =
        snippet instanceof DeclarationSnippet declaration
            ? shell.unresolvedDependencies(declaration).toList()
            : List.of();
    return missing.isEmpty()
        ? new Problem(statement, "", "not valid here", 0)
        : CompileError.unresolved(statement, missing.get(0));
  }

  private boolean readsItself(VarSnippet variable) {
    Facts facts = linker.facts(linker.body(snippets.unit(variable)), RUN + "()Ljava/lang/Object;");
    String storage = linker.storage(snippets.unit(variable));
    return facts != null && facts.reads().stream().anyMatch(read -> read.owner().equals(storage));
  }

  /** JShell discards the old declaration even when it rejects the new one. */
  private void undo(List<SnippetEvent> events, List<Snippet> declared) {
    List<SnippetEvent> all = new ArrayList<>(events);
    for (SnippetEvent event : events) {
      boolean displaced = event.status() == Status.OVERWRITTEN || event.status() == Status.DROPPED;
      if (displaced && !(event.snippet() instanceof VarSnippet)) {
        all.addAll(snippets.reinstate(event.snippet()));
      }
    }
    for (Snippet snippet : declared) {
      if (snippet instanceof VarSnippet variable) {
        variables.takeBack(variable);
      }
    }
    variables.mend(all);
    snippets.forgetDeadClasses();
  }

  /** Lets the host get ready, and initialises classes that are new or newly complete. */
  private void prepare(List<SnippetEvent> events) throws ExecutionException {
    for (SnippetEvent event : events) {
      if (event.snippet() instanceof TypeDeclSnippet type
          && shell.status(type).isActive()
          && (event.causeSnippet() == null || !isInitialised(type))) {
        uninitialised.add(type);
      }
    }
    uninitialised.removeIf(type -> !shell.status(type).isActive());
    List<TypeDeclSnippet> complete =
        uninitialised.stream().filter(type -> shell.status(type) == Status.VALID).toList();
    List<String> units = complete.stream().map(snippets::unit).toList();
    Set<String> mentioned = snippets.takeMentioned();

    complete.forEach(uninitialised::remove);
    try {
      runner.call(
          () -> {
            host.beforeStatement(mentioned);
            statics.initialise(units);
            return units;
          });
    } catch (ExecutionException e) {
      // A class with half of its static fields set must not be used.
      complete.forEach(type -> variables.mend(snippets.drop(type)));
      throw e;
    }
  }

  private boolean isInitialised(TypeDeclSnippet type) {
    return shell.status(type).isDefined() && statics.isReady(snippets.unit(type));
  }

  private @Nullable Result run(Snippet snippet, List<String> assigned) throws ExecutionException {
    Class<?> body = linker.hierarchy().load(linker.body(snippets.unit(snippet)));
    Result result =
        runner.call(
            () -> {
              MethodType type = MethodType.methodType(Object.class);
              MethodHandle code = MethodHandles.publicLookup().findStatic(body, RUN, type);
              long start = System.nanoTime();
              Object value = code.invokeExact();
              runNanos += System.nanoTime() - start;
              return new Result(value);
            });
    if (snippet instanceof VarSnippet variable) {
      if (snippet.subKind() == SubKind.TEMP_VAR_EXPRESSION_SUBKIND) {
        forget(variable);
        return result;
      }
      variables.add(variable);
      assigned.add(variable.name());
    } else if (snippet instanceof ExpressionSnippet expression) {
      if (snippet.subKind() != SubKind.ASSIGNMENT_SUBKIND) {
        return result;
      }
      assigned.add(expression.name());
    }
    return null;
  }

  /** Frees a variable that the user never named. Each one kept would slow all later cells. */
  private void forget(VarSnippet temporary) {
    Variable variable = variables.of(temporary);
    if (!variable.field().getType().isPrimitive()) {
      variable.set(null);
    }
    variables.remove(temporary);
  }
}
