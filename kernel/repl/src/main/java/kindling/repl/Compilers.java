package kindling.repl;

import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.tools.javac.api.JavacTaskPool;
import java.io.Writer;
import java.util.Map;
import java.util.function.BinaryOperator;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.DiagnosticListener;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import jdk.jshell.JShell;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of JShell's pool of compilers, which JShell offers no public way to reach. It
 * keeps a compiler from carrying anything from one statement to the next, and can edit the source
 * that a compiler gets.
 */
final class Compilers extends JavacTaskPool {
  private static final int POOL_SIZE = 5;

  private final JShell shell;
  private JavacTaskPool pool = new JavacTaskPool(POOL_SIZE);
  private @Nullable BinaryOperator<String> editor;

  Compilers(JShell shell) {
    super(0);
    this.shell = shell;
    install();
  }

  /** Starts with new compilers. JShell puts its own pool back whenever the class path changes. */
  void install() {
    pool = new JavacTaskPool(POOL_SIZE);
    try {
      Object tasks = FieldUtils.readDeclaredField(shell, "taskFactory", true);
      FieldUtils.writeDeclaredField(tasks, "javacTaskPool", this, true);
    } catch (IllegalAccessException | RuntimeException e) {
      throw otherInternals(e);
    }
  }

  /**
   * Sets what edits each class, given its simple name and its source. JShell maps errors back by
   * their offsets, so an edit must keep every character and line where it is.
   */
  void editWith(BinaryOperator<String> sourceEditor) {
    editor = sourceEditor;
  }

  @Override
  public <Z> Z getTask(
      Writer out,
      JavaFileManager files,
      DiagnosticListener<? super JavaFileObject> diagnostics,
      Iterable<String> options,
      Iterable<String> classes,
      Iterable<? extends JavaFileObject> sources,
      Worker<Z> worker) {
    sources.forEach(this::edit);
    Generation generation = new Generation();
    Worker<Z> watched =
        task -> {
          task.addTaskListener(generation);
          return runAndTidy(worker, task);
        };
    Z result = pool.getTask(out, files, diagnostics, options, classes, sources, watched);
    // A compiler that fails while it writes a class keeps that class's constants, and then fails
    // to write any other class, with no message.
    if (generation.begun && hasErrors(diagnostics)) {
      pool = new JavacTaskPool(POOL_SIZE);
    }
    return result;
  }

  private static final class Generation implements TaskListener {
    boolean begun;

    @Override
    public void started(TaskEvent event) {
      begun |= event.getKind() == TaskEvent.Kind.GENERATE;
    }
  }

  private static boolean hasErrors(DiagnosticListener<?> listener) {
    return listener instanceof DiagnosticCollector<?> all
        && all.getDiagnostics().stream().anyMatch(one -> one.getKind() == Diagnostic.Kind.ERROR);
  }

  private void edit(JavaFileObject source) {
    if (editor == null) {
      return;
    }
    try {
      String text = (String) FieldUtils.readDeclaredField(source, "src", true);
      String edited = editor.apply(FilenameUtils.getBaseName(source.getName()), text);
      FieldUtils.writeDeclaredField(source, "src", edited, true);
    } catch (IllegalAccessException | IllegalArgumentException e) {
      throw otherInternals(e);
    }
  }

  /** A compiler's cache of argument types would keep whole syntax trees for good. */
  private static <Z> Z runAndTidy(Worker<Z> worker, JavacTask task) {
    try {
      Object context = MethodUtils.invokeMethod(task, "getContext");
      Z result = worker.withTask(task);
      Class<?> type = Class.forName("com.sun.tools.javac.comp.ArgumentAttr");
      Object owner = MethodUtils.invokeStaticMethod(type, "instance", context);
      ((Map<?, ?>) FieldUtils.readDeclaredField(owner, "argumentTypeCache", true)).clear();
      return result;
    } catch (ReflectiveOperationException e) {
      throw otherInternals(e);
    }
  }

  private static IllegalStateException otherInternals(Exception cause) {
    return new IllegalStateException(
        "Kindling does not work with the JShell of Java %s. Use JDK 17 or 25."
            .formatted(Runtime.version()),
        cause);
  }
}
