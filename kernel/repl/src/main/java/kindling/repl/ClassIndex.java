package kindling.repl;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.slf4j.LoggerFactory;

/**
 * Holds back JShell's index of the class path until the first completion, which alone reads it.
 * Making it takes half a second of a core, which Spark needs as it starts.
 */
final class ClassIndex {
  private static final CompletableFuture<Boolean> WANTED = new CompletableFuture<>();
  private Executor indexer = Runnable::run;

  /** Occupies JShell's one thread for indexing, as it has no public way to wait. */
  ClassIndex() {
    try {
      Class<?> owner = Class.forName("jdk.jshell.SourceCodeAnalysisImpl");
      indexer = (Executor) FieldUtils.readDeclaredStaticField(owner, "INDEXER", true);
      indexer.execute(WANTED::join);
    } catch (ReflectiveOperationException | RuntimeException otherInternals) {
      LoggerFactory.getLogger(ClassIndex.class).warn("Cannot delay the index", otherInternals);
    }
  }

  /** Lets the index be made, and waits until it is up to date. */
  void await() {
    WANTED.complete(true);
    CompletableFuture.runAsync(() -> {}, indexer).join();
  }
}
