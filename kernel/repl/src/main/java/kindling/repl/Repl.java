package kindling.repl;

import java.io.File;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.StandardJavaFileManager;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.JShell;
import jdk.jshell.Snippet.Status;
import jdk.jshell.spi.SPIResolutionException;
import kindling.repl.CompileError.Problem;
import kindling.repl.Evaluator.Outcome;
import kindling.repl.link.Linker;
import kindling.repl.runtime.Driver;
import kindling.repl.runtime.Names;
import kindling.repl.runtime.Scope;
import kindling.repl.spark.SparkObjects;
import kindling.repl.travel.Freezer;
import kindling.repl.travel.Holders.Kept;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * Runs cells of Java. There is one to a JVM. One thread at a time may use it, except that any may
 * interrupt its {@link #runner()}.
 */
public final class Repl {
  private static final Pattern REGISTERED = Pattern.compile("\\.register\\(\\s*\"([^\"]+)\"");
  private static final Pattern MISSING_VARIABLE = Pattern.compile("symbol:\\s+variable (\\w+)");

  private final ClassIndex classIndex = new ClassIndex();
  private final Host host;
  private final Loader loader;
  private final Linker linker;
  private final JShell shell;
  private final Snippets snippets;
  private final Variables variables;
  private final StaticFields statics;
  private final Freezer freezer;
  private final Runner runner;
  private final Compilers compilers;
  private final Evaluator evaluator;
  private final Givens givens;
  private final References references;
  private boolean pastErrors;

  /** The loader of notebook classes and added jars. Spark must be started under it. */
  public static final class Loader extends URLClassLoader {
    private final Path classes;

    /** {@code classes} is an empty folder, from which executors fetch the notebook's classes. */
    public Loader(Path classes) {
      super(new URL[0], Repl.class.getClassLoader());
      this.classes = classes;
      add(classes);
    }

    private void add(Path entry) {
      try {
        addURL(entry.toUri().toURL());
      } catch (MalformedURLException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Starts JShell. */
  public Repl(Loader loader, Host host) {
    this.host = host;
    this.loader = loader;
    linker = new Linker(loader.classes, loader);
    shell =
        JShell.builder()
            .executionEngine(new Engine(linker), null)
            .fileManager(Repl::withoutOwnPackage)
            // With brief diagnostics, JShell rejects a method that calls an overload of itself.
            .compilerOptions("-g", "-Xdiags:verbose")
            .build();
    compilers = new Compilers(shell);
    snippets = new Snippets(shell, linker);
    variables = new Variables(shell, snippets, linker, host::note);
    freezer = new Freezer(linker, host::portable);
    statics = new StaticFields(linker, host::note, freezer::initialised);
    runner = new Runner(loader, host::cancelWork);
    evaluator = new Evaluator(shell, snippets, variables, statics, linker, runner, host);
    GivenValues values = new GivenValues(variables, freezer, host::isData);
    givens = new Givens(shell, snippets, evaluator, variables, statics, values, compilers);
    references = new References(snippets, linker, loader);
    Driver.install(new KernelDriver());
  }

  /**
   * Each of the five compilations of a statement asks for JShell's own package, which no jar has.
   * Left alone, the compiler indexes every jar again to find that out.
   */
  private static StandardJavaFileManager withoutOwnPackage(StandardJavaFileManager files) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          try {
            return method.getName().equals("list") && arguments[1].equals("REPL")
                ? List.of()
                : method.invoke(files, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    Class<?>[] types = {StandardJavaFileManager.class};
    return (StandardJavaFileManager)
        Proxy.newProxyInstance(Repl.class.getClassLoader(), types, handler);
  }

  /**
   * Imports what every cell sees. Imports on demand are compiled as one, which starts faster; each
   * import of a single class stands alone, so that a cell can replace it.
   */
  public void preload(List<String> imports) throws CompileError, ExecutionException {
    StringBuilder onDemand = new StringBuilder("import " + Preloaded.class.getName() + ";");
    List<String> statements = new ArrayList<>();
    for (String name : imports) {
      if (name.endsWith("*")) {
        onDemand.append(" import ").append(name).append(';');
      } else {
        statements.add("import " + name + ";");
      }
    }
    statements.add(onDemand.toString());
    for (String statement : statements) {
      evaluator.evaluate(Source.of("imports", statement), true);
    }
  }

  /**
   * Runs statements until one fails.
   *
   * @return the value of a last expression that no semicolon follows; else null
   * @throws ExecutionException with what the code threw
   */
  public @Nullable Result run(Source code) throws CompileError, ExecutionException {
    List<DeclarationSnippet> declared = new ArrayList<>();
    List<Problem> problems = new ArrayList<>();
    Result result = null;
    try {
      for (Source next : snippets.split(code)) {
        try {
          Outcome outcome = evaluate(next);
          declared.addAll(outcome.declarations());
          result = next.text().endsWith(";") ? null : outcome.result();
        } catch (CompileError e) {
          e.problems().forEach(problem -> problems.add(explainLoss(problem)));
          if (!pastErrors) {
            break;
          }
        }
      }
    } finally {
      freezer.holders().changes(code.text(), snippets::nameOf, this::isRetired).forEach(host::note);
    }
    if (!problems.isEmpty()) {
      throw new CompileError(problems);
    }
    for (DeclarationSnippet declaration : declared) {
      checkResolved(declaration);
    }
    return result;
  }

  /**
   * Sets whether the statements below one that does not compile still run. The cell still fails.
   */
  public void runPastCompileErrors(boolean wanted) {
    pastErrors = wanted;
  }

  private Outcome evaluate(Source statement) throws CompileError, ExecutionException {
    List<Kept> kept = new ArrayList<>();
    try {
      Outcome outcome = givens.evaluate(statement);
      String code = statement.text();
      Predicate<String> isUsed =
          name -> JavaText.mentions(code.substring(code.indexOf('=') + 1), name);
      for (String name : outcome.assigned()) {
        Variable variable = variables.get(name);
        Object value = variable == null ? null : variable.value();
        // Naming every Dataset that is derived from a function would bury the function's name.
        boolean isData = value != null && SparkObjects.isDistributed(value.getClass());
        kept.add(
            new Kept(name, canHoldFunction(value), isData ? isUsed.and(name::equals) : isUsed));
      }
      for (Matcher registered = REGISTERED.matcher(code); registered.find(); ) {
        kept.add(new Kept("SQL's " + registered.group(1), true, isUsed));
      }
      return outcome;
    } finally {
      freezer.holders().endStatement(kept);
    }
  }

  /** A count or a collected table was computed by a function, but does not keep it. */
  private boolean canHoldFunction(@Nullable Object value) {
    return value != null
        && !(value instanceof Row)
        && !value.getClass().isArray()
        && !value.getClass().isRecord()
        && !value.getClass().getName().startsWith("java.")
        && !host.isData(value);
  }

  private boolean isRetired(Field field) {
    String owner = field.getDeclaringClass().getName().replace('.', '/');
    Variable now = variables.get(field.getName());
    return Names.unit(owner).equals(owner) && (now == null || !now.field().equals(field));
  }

  private Problem explainLoss(Problem problem) {
    Matcher missing = MISSING_VARIABLE.matcher(problem.message());
    String why = missing.find() ? variables.whyLost(missing.group(1)) : null;
    return why == null ? problem : new Problem(problem.statement(), "", why, problem.position());
  }

  /** A method may call one that a later cell declares. Any other unknown name is a mistake. */
  private void checkResolved(DeclarationSnippet declaration) throws CompileError {
    if (!shell.status(declaration).isActive()) {
      return;
    }
    Source source = snippets.sourceOf(declaration);
    List<Problem> problems = snippets.problems(declaration);
    if (!problems.isEmpty()) {
      throw new CompileError(problems);
    }
    for (String missing : shell.unresolvedDependencies(declaration).toList()) {
      boolean isBare = JavaText.mentions(source.text(), missing.replaceAll("^\\w+ |\\(.*", ""));
      if (!isBare || !shell.status(declaration).isDefined()) {
        throw new CompileError(List.of(CompileError.unresolved(source, missing)));
      }
    }
    if (shell.status(declaration) != Status.VALID) {
      host.note(whyUnusable(declaration));
    }
  }

  /** What to tell a user whose code threw this, if it called something incomplete; else null. */
  public @Nullable String explain(Throwable thrown) {
    return thrown instanceof SPIResolutionException unresolved
            && snippets.byId(String.valueOf(unresolved.id())) instanceof DeclarationSnippet method
        ? whyUnusable(method)
        : null;
  }

  private String whyUnusable(DeclarationSnippet declaration) {
    List<String> missing = shell.unresolvedDependencies(declaration).toList();
    if (!missing.isEmpty()) {
      return "%s cannot run until you declare %s."
          .formatted(declaration.name(), Names.asWritten(String.join(" and ", missing)));
    }
    List<Problem> problems = snippets.problems(declaration);
    return problems.isEmpty()
        ? "%s was incomplete when this function was made. Make the function again."
            .formatted(declaration.name())
        : "%s does not compile: %s".formatted(declaration.name(), problems.get(0).message());
  }

  /** Runs code on the cell's thread, and interrupts it. */
  public Runner runner() {
    return runner;
  }

  /** The time that statements have spent running, as against compiling or waiting for the host. */
  public long runNanos() {
    return evaluator.runNanos();
  }

  /** The code's statements. */
  public List<Source> split(Source code) {
    return snippets.split(code);
  }

  /** Completion and documentation. */
  public Assistant assistant() {
    return new Assistant(shell, snippets, classIndex);
  }

  /** Keeps an instructor's cells apart from a student's. */
  public Givens givens() {
    return givens;
  }

  /** Tells what compiled code uses. */
  public References references() {
    return references;
  }

  /** The variables, oldest first. */
  public List<Variable> variables() {
    return variables.all();
  }

  /** Declares a variable of a type, written as in Java, and gives it a value. */
  public void define(String type, String name, Object value)
      throws CompileError, ExecutionException {
    run(Source.of(name, type + " " + name + ";"));
    Objects.requireNonNull(variables.get(name)).set(value);
  }

  /** Adds jars or folders of classes for later cells. */
  public void addToClassPath(List<Path> entries) {
    entries.forEach(loader::add);
    shell.addToClasspath(
        String.join(File.pathSeparator, entries.stream().map(Path::toString).toList()));
    compilers.install();
  }

  /** The value for {@link kindling.repl.runtime.Versions#PROPERTY} in jobs submitted now. */
  public String codeVersions() {
    return linker.versions().toString();
  }

  private final class KernelDriver extends Driver {
    @Override
    protected ClassLoader loader() {
      return loader;
    }

    @Override
    protected @Nullable Scope freezeLambda(Object lambda) {
      return freezer.lambda(lambda);
    }

    @Override
    protected @Nullable Scope freezeObject(Object function) {
      return freezer.object(function);
    }

    @Override
    protected Scope freezeValue(@Nullable Object value) {
      return freezer.value(value);
    }

    @Override
    protected void initialise(Class<?> type) {
      statics.run(type);
    }
  }
}
