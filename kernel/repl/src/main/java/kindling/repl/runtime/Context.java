package kindling.repl.runtime;

import java.util.Objects;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** One thread's view of the notebook: a function's copy of it, or the real thing. */
public final class Context {
  private static final ThreadLocal<Context> LOCAL = ThreadLocal.withInitial(Context::new);

  private @Nullable Scope scope;
  private String taskProperty = "";
  private Versions taskVersions = Versions.INITIAL;

  static Context current() {
    return Thread.currentThread() instanceof CellThread cell ? cell.context : LOCAL.get();
  }

  /** The scope of the function that this thread is in, if it is in one. */
  static @Nullable Scope scope() {
    return current().scope;
  }

  /** Enters a scope, or stays put if given none. Returns what to pass to {@link #leave}. */
  public static @Nullable Scope enter(@Nullable Scope scope) {
    Context context = current();
    Scope outer = context.scope;
    if (scope != null) {
      context.scope = scope;
    }
    return outer;
  }

  /** Goes back to the scope that {@link #enter} returned. */
  public static void leave(@Nullable Scope outer) {
    current().scope = outer;
  }

  /** Whether this thread may use the notebook's real variables. Tasks may not, even local ones. */
  static boolean isNotebook() {
    if (Thread.currentThread() instanceof CellThread cell) {
      return cell.context.scope == null;
    }
    return LOCAL.get().scope == null && Driver.instance != null && TaskContext.get() == null;
  }

  static Versions versions() {
    Context context = current();
    if (context.scope != null) {
      return context.scope.versions();
    }
    return Driver.instance != null ? Driver.latest : context.versionsOfTask();
  }

  private Versions versionsOfTask() {
    TaskContext task = TaskContext.get();
    if (task != null) {
      String property = Objects.requireNonNullElse(task.getLocalProperty(Versions.PROPERTY), "");
      if (!property.equals(taskProperty)) {
        taskVersions = Versions.parse(property);
      }
      taskProperty = property;
    }
    return taskVersions;
  }
}
