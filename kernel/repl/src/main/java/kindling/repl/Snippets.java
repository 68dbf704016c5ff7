package kindling.repl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.Diag;
import jdk.jshell.JShell;
import jdk.jshell.MethodSnippet;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.SourceCodeAnalysis.Completeness;
import jdk.jshell.SourceCodeAnalysis.CompletionInfo;
import jdk.jshell.SourceCodeAnalysis.SnippetWrapper;
import jdk.jshell.TypeDeclSnippet;
import kindling.repl.CompileError.Problem;
import kindling.repl.link.Linker;
import kindling.repl.link.Linker.Lines;
import kindling.repl.runtime.Names;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Compiles statements with JShell and links them, remembering which cell each came from. */
final class Snippets {
  private static final Pattern TYPE =
      Pattern.compile(
          "(?:@\\w+(?:\\([^)]*\\))?\\s*|[a-z-]+\\s+)*?@?(?:class|record|enum|interface)\\s+(\\w+)");
  private static final Pattern IMPORT = Pattern.compile("import\\s+[\\w.]+\\.(\\w+)\\s*;?");

  /** {@code given} is whether the statement is the kernel's or an instructor's. */
  private record Origin(Snippet snippet, Source source, Patched code, boolean given) {}

  /** The statement that JShell is compiling, or compiled last. */
  record Pending(String code, boolean given) {}

  private final JShell shell;
  private final Linker linker;
  private final Map<Snippet, Origin> origins = new HashMap<>();
  private final Map<String, Origin> latestById = new HashMap<>();
  private final Overloads overloads = new Overloads();
  private final Set<String> mentioned = new LinkedHashSet<>();
  private Pending pending = new Pending("", false);

  Snippets(JShell shell, Linker linker) {
    this.shell = shell;
    this.linker = linker;
  }

  /** The code's statements. The last has all that is left once the end of one is unclear. */
  List<Source> split(Source code) {
    List<Source> statements = new ArrayList<>();
    for (Source next = firstStatement(code);
        next != null;
        next = firstStatement(new Source(code.cell(), code.whole(), next.end(), code.end()))) {
      statements.add(next);
    }
    return statements;
  }

  private @Nullable Source firstStatement(Source code) {
    String text = code.text();
    String masked = JavaText.mask(text);
    int start = masked.length() - masked.replaceFirst("^[\\s;]+", "").length();
    if (start == text.length()) {
      return null;
    }
    CompletionInfo first = analyse(text.substring(start));
    int rest = first.completeness().isComplete() ? first.remaining().length() : 0;
    return code.part(start, masked.substring(0, text.length() - rest).stripTrailing().length());
  }

  /** Where the first statement ends. JShell's analysis does not know one of Java's modifiers. */
  CompletionInfo analyse(String code) {
    return shell.sourceCodeAnalysis().analyzeCompletion(code.replace("non-sealed ", "final      "));
  }

  /** Compiles and links {@code code}, which stands at the offsets of {@code source}. */
  List<SnippetEvent> eval(String code, Source source, boolean given) {
    List<SnippetEvent> events = new ArrayList<>();
    for (Snippet namesake : namesakes(code)) {
      events.addAll(drop(namesake));
    }
    events.addAll(compile(patch(code), source, given));
    for (Snippet snippet : declared(events)) {
      if (snippet instanceof MethodSnippet method && shell.status(method).isActive()) {
        events.addAll(patchOverloads(method));
      }
    }
    return events;
  }

  /** JShell would keep both a class and an import of one name, and then compile nothing more. */
  private List<? extends Snippet> namesakes(String code) {
    Matcher type = TYPE.matcher(JavaText.mask(code));
    if (type.lookingAt()) {
      return shell.imports().filter(other -> other.name().equals(type.group(1))).toList();
    }
    Matcher imported = IMPORT.matcher(code);
    return imported.matches()
        ? shell.types().filter(other -> other.name().equals(imported.group(1))).toList()
        : List.of();
  }

  private Patched patch(String code) {
    boolean lacksSemicolon =
        !code.endsWith(";")
            && shell.sourceCodeAnalysis().analyzeCompletion(code).completeness()
                == Completeness.COMPLETE_WITH_SEMI;
    return Patched.of(code, lacksSemicolon, overloads);
  }

  /** Gives older overloads the names that a new one uses, and returns what else that affected. */
  private List<SnippetEvent> patchOverloads(MethodSnippet method) {
    List<SnippetEvent> affected = new ArrayList<>();
    for (MethodSnippet other :
        shell.methods().filter(m -> m != method && m.name().equals(method.name())).toList()) {
      Origin origin = origin(other);
      Patched now = patch(origin.code.written());
      if (!now.equals(origin.code)) {
        affected.addAll(compile(now, origin.source, origin.given));
      }
    }
    affected.removeIf(event -> event.snippet() instanceof MethodSnippet);
    return affected;
  }

  private List<SnippetEvent> compile(Patched patched, Source source, boolean given) {
    pending = new Pending(patched.text(), given);
    List<SnippetEvent> events = shell.eval(patched.text());
    for (Snippet snippet : declared(events)) {
      Origin origin = new Origin(snippet, source, patched, given);
      origins.put(snippet, origin);
      latestById.put(snippet.id(), origin);
      if (snippet.kind() != Snippet.Kind.IMPORT && shell.status(snippet).isDefined()) {
        linker.refresh(unit(snippet));
      }
    }
    mentioned.addAll(linker.link(this::lines));
    return events;
  }

  /** Compiles again a declaration that a faulty one displaced. */
  List<SnippetEvent> reinstate(Snippet displaced) {
    Origin origin = origin(displaced);
    return eval(origin.code.written(), origin.source, origin.given);
  }

  List<SnippetEvent> drop(Snippet snippet) {
    List<SnippetEvent> events = shell.status(snippet).isActive() ? shell.drop(snippet) : List.of();
    if (snippet instanceof TypeDeclSnippet) {
      forgetDeadClasses();
    }
    mentioned.addAll(linker.link(this::lines));
    return events;
  }

  /**
   * JShell in JDK 25 trips over the name of a class that was rejected or dropped, and from then on
   * takes every type for Object. It has no public way to forget one.
   */
  void forgetDeadClasses() {
    try {
      Object keys = FieldUtils.readDeclaredField(shell, "keyMap", true);
      Map<?, ?> byName = (Map<?, ?>) FieldUtils.readDeclaredField(keys, "classMap", true);
      byName.keySet().retainAll(shell.types().map(TypeDeclSnippet::name).toList());
    } catch (IllegalAccessException | RuntimeException otherInternals) {
      LoggerFactory.getLogger(Snippets.class).warn("Cannot tidy JShell's classes", otherInternals);
    }
  }

  /** The snippets that an evaluation made, as against those that it affected. */
  static List<Snippet> declared(List<SnippetEvent> events) {
    return events.stream()
        .filter(event -> event.causeSnippet() == null && event.status() != Snippet.Status.DROPPED)
        .map(SnippetEvent::snippet)
        .toList();
  }

  /** The classes that code linked since the last call names. */
  Set<String> takeMentioned() {
    Set<String> taken = Set.copyOf(mentioned);
    mentioned.clear();
    return taken;
  }

  String unit(Snippet snippet) {
    return wrapper(snippet).fullClassName().replace('.', '/');
  }

  private SnippetWrapper wrapper(Snippet snippet) {
    return shell.sourceCodeAnalysis().wrapper(snippet);
  }

  /** The name of the method, class or variable that a unit declares. */
  String nameOf(String unit) {
    return originsOf(unit).get(0).snippet instanceof DeclarationSnippet d ? d.name() : "code";
  }

  /** The statement that JShell's id stands for. */
  Snippet byId(String id) {
    return Objects.requireNonNull(latestById.get(id)).snippet;
  }

  Source sourceOf(Snippet snippet) {
    return origin(snippet).source;
  }

  /** Whether a snippet is the kernel's or an instructor's. */
  boolean isGiven(Snippet snippet) {
    return origin(snippet).given;
  }

  Pending pending() {
    return pending;
  }

  /** The snippets that a unit was compiled from. */
  List<Snippet> membersOf(String unit) {
    return originsOf(unit).stream().map(Origin::snippet).toList();
  }

  private Origin origin(Snippet snippet) {
    return Objects.requireNonNull(origins.get(snippet));
  }

  /** A unit's name has the ids of its snippets: several if it holds overloads. */
  private List<Origin> originsOf(String unit) {
    return Arrays.stream(unit.split("\\D+")).map(latestById::get).filter(Objects::nonNull).toList();
  }

  private @Nullable Lines lines(String unit) {
    List<Origin> members = originsOf(unit);
    if (members.isEmpty()
        || !members.stream()
            .allMatch(m -> shell.status(m.snippet).isDefined() && unit(m.snippet).equals(unit))) {
      return null;
    }
    SnippetWrapper wrapper = wrapper(members.get(0).snippet);
    String wrapped = wrapper.wrapped();
    int[] lineEnds =
        IntStream.range(0, wrapped.length()).filter(i -> wrapped.charAt(i) == '\n').toArray();
    return new Lines(
        members.stream().map(m -> m.source.cell()).collect(Collectors.joining(CellLine.SEPARATOR)),
        line -> {
          int end = lineEnds[Math.min(line, lineEnds.length) - 1];
          int offset = wrapper.wrappedToSourcePosition(end - 1);
          int member = closest(members, wrapped, end - 1, offset);
          Origin origin = members.get(member);
          return CellLine.encode(member, origin.source.line(origin.code.writtenOffset(offset)));
        });
  }

  /** Which overload's source, read back from an offset, runs longest with the wrapper's text. */
  private static int closest(List<Origin> members, String wrapped, int at, int offset) {
    Comparator<Integer> byRun =
        Comparator.comparingInt(
            member -> {
              String source = members.get(member).snippet.source();
              int run = 0;
              while (offset < source.length()
                  && run <= offset
                  && (source.charAt(offset - run) == wrapped.charAt(at - run)
                      || wrapped.charAt(at - run) == ' ')) {
                run++;
              }
              return run;
            });
    return IntStream.range(0, members.size()).boxed().max(byRun).orElseThrow();
  }

  /** The compiler's errors in a snippet. */
  List<Problem> problems(Snippet snippet) {
    Origin origin = origin(snippet);
    List<Problem> problems = new ArrayList<>();
    for (Diag diag : shell.diagnostics(snippet).filter(Diag::isError).toList()) {
      String message = Names.asWritten(diag.getMessage(Locale.ROOT)).replace(" in class  ", " ");
      int position = origin.code.writtenOffset((int) Math.max(0, diag.getPosition()));
      problems.add(new Problem(origin.source, diag.getCode(), message, position));
    }
    return problems;
  }
}
