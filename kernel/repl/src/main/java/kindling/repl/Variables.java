package kindling.repl;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import jdk.jshell.JShell;
import jdk.jshell.SnippetEvent;
import jdk.jshell.VarSnippet;
import kindling.repl.link.Linker;
import kindling.repl.runtime.Names;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;

/**
 * The variables that have been given a value. JShell drops or empties a variable whenever something
 * near it changes; this puts it back, or removes it aloud if its class is gone.
 */
final class Variables {
  private final JShell shell;
  private final Snippets snippets;
  private final Linker linker;
  private final Consumer<String> notes;
  private final Map<String, Variable> byName = new LinkedHashMap<>();
  private final Map<String, String> lost = new HashMap<>();

  Variables(JShell shell, Snippets snippets, Linker linker, Consumer<String> notes) {
    this.shell = shell;
    this.snippets = snippets;
    this.linker = linker;
    this.notes = notes;
  }

  List<Variable> all() {
    return List.copyOf(byName.values());
  }

  @Nullable Variable get(String name) {
    return byName.get(name);
  }

  /** Why a variable that once existed is gone; null for any other name. */
  @Nullable String whyLost(String name) {
    return lost.get(name);
  }

  Variable of(VarSnippet snippet) {
    Class<?> owner = linker.hierarchy().load(linker.storage(snippets.unit(snippet)));
    Field field = FieldUtils.getDeclaredField(owner, snippet.name(), true);
    return new Variable(snippet.name(), snippet.typeName(), field);
  }

  /** The variable's initialiser has run. */
  void add(VarSnippet snippet) {
    byName.put(snippet.name(), of(snippet));
    lost.remove(snippet.name());
  }

  /** Keeps the variable and its value, but frees it from what its initialiser used. */
  void dropInitialiser(String name) {
    mend(declareAgain(Objects.requireNonNull(byName.get(name))));
  }

  /**
   * Makes a variable that has since been declared with another type the one that its name means.
   */
  void bringBack(Variable earlier) {
    Variable now = byName.put(earlier.name(), earlier);
    if (now == null || !now.field().equals(earlier.field())) {
      List<SnippetEvent> events = declareAgain(earlier);
      mend(events);
      // If its class has changed, the name now means an empty variable of the new class.
      if (Snippets.declared(events).get(0) instanceof VarSnippet again
          && shell.status(again).isDefined()) {
        add(again);
      }
    }
  }

  void remove(VarSnippet snippet) {
    byName.remove(snippet.name());
    mend(snippets.drop(snippet));
  }

  /** The variable's declaration failed, so the name goes back to what it was. */
  void takeBack(VarSnippet snippet) {
    Variable before = byName.get(snippet.name());
    if (before == null) {
      remove(snippet);
    } else if (!isIntact(snippet, before)) {
      mend(declareAgain(before));
    }
  }

  /** Undoes the harm to variables that JShell reports in these events. */
  void mend(List<SnippetEvent> events) {
    Deque<SnippetEvent> work = new ArrayDeque<>(events);
    while (!work.isEmpty()) {
      SnippetEvent event = work.poll();
      if (event.causeSnippet() == null
          || !(event.snippet() instanceof VarSnippet snippet)
          || !shell.status(snippet).isActive()) {
        continue;
      }
      Variable before = byName.get(snippet.name());
      if (before == null) {
        continue;
      }
      if (isIntact(snippet, before)) {
        continue;
      }
      if (!snippet.source().equals(bareDeclaration(before))) {
        // Its initialiser no longer compiles, or its type's simple name now means another class.
        List<SnippetEvent> again = declareAgain(before);
        work.addAll(again);
        snippet = (VarSnippet) Snippets.declared(again).get(0);
      }
      // While its class is undefined, it waits: the class may come back as it was.
      if (shell.status(snippet).isDefined() && !isIntact(snippet, before)) {
        work.addAll(lose(snippet, before));
      }
    }
  }

  private boolean isIntact(VarSnippet snippet, Variable before) {
    return shell.status(snippet).isDefined() && of(snippet).field().equals(before.field());
  }

  private List<SnippetEvent> lose(VarSnippet snippet, Variable before) {
    String why =
        "%s held a %s made before that class changed, so it is gone. Run the cell that made it again."
            .formatted(before.name(), before.type());
    byName.remove(before.name());
    lost.put(before.name(), why);
    notes.accept(why);
    return snippets.drop(snippet);
  }

  private static String bareDeclaration(Variable variable) {
    String type = Names.asWritten(variable.field().getGenericType().getTypeName());
    return type.replace('$', '.') + " " + variable.name() + ";";
  }

  private List<SnippetEvent> declareAgain(Variable variable) {
    String code = bareDeclaration(variable);
    return snippets.eval(code, Source.of("", code), false);
  }
}
