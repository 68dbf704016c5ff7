package kindling.jupyter.spark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import kindling.frames.embed.Embedding;
import kindling.jupyter.Notebook;
import kindling.jupyter.Scratch;
import kindling.jupyter.errors.UserError;
import kindling.metrics.History;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import scala.Option;

/** The notebook's session. It starts in the background, and again when next needed after a stop. */
public final class SparkService {
  private final Scratch scratch;
  private final ClassLoader loader;
  private final List<Path> jars = new ArrayList<>();
  private final Map<String, String> changed = new TreeMap<>();
  private volatile CompletableFuture<SparkSession> session;
  private @Nullable SparkSession announced;

  /** Starts a session, whose tasks find notebook classes through {@code loader}. */
  public SparkService(Scratch scratch, ClassLoader loader) {
    this.scratch = scratch;
    this.loader = loader;
    this.session = start(null);
  }

  private CompletableFuture<SparkSession> start(@Nullable SparkSession previous) {
    CompletableFuture<SparkSession> started = new CompletableFuture<>();
    Runnable work =
        () -> {
          try {
            // First, so that settings which are plainly wrong cost nothing.
            SparkConf conf = SparkSettings.conf(settings(), scratch, jars);
            if (previous != null) {
              previous.stop();
            }
            SparkSession next =
                SparkSession.builder()
                    .withExtensions(Embedding.extensions())
                    .config(conf)
                    .getOrCreate();
            SessionInternals.prepare(next, previous);
            History.start(next);
            started.complete(next);

          } catch (Throwable failure) {
            LoggerFactory.getLogger(SparkService.class).error("Spark did not start", failure);
            started.completeExceptionally(failure);
          }
        };
    // It inherits no thread-locals, so that Spark's own threads belong to no cell.
    Thread starter = new Thread(null, work, "spark-start", 0, false);
    starter.setContextClassLoader(loader);
    starter.start();
    return started;
  }

  /** The user's settings: those of the environment, then those changed in the notebook. */
  public Map<String, String> settings() throws IOException {
    Map<String, String> settings = SparkSettings.fromEnvironment(System.getenv());
    settings.putAll(changed);
    return settings;
  }

  /** Waits for a running session, and makes it the calling thread's and the notebook's. */
  public SparkSession await() throws InterruptedException {
    SparkSession spark = finished();
    if (spark.sparkContext().isStopped()) {
      session = start(spark);
      spark = finished();
    }
    if (spark != announced) {
      announced = spark;
      Notebook.spark = spark;
      Notebook.sc = JavaSparkContext.fromSparkContext(spark.sparkContext());
      SparkSession.setActiveSession(spark);
    }
    return spark;
  }

  private SparkSession finished() throws InterruptedException {
    try {
      return session.get();
    } catch (ExecutionException e) {
      Throwable cause = ExceptionUtils.getRootCause(e);
      throw new UserError(
          "Spark did not start: %s\nTo try other settings: %%spark master=local[*]. The log is %s"
              .formatted(cause.getMessage() != null ? cause.getMessage() : cause, scratch.log()));
    }
  }

  /** Runs an action once the session that is starting has started. */
  @SuppressWarnings("FutureReturnValueIgnored") // A cell reports a failed start.
  public void whenStarted(Runnable action) {
    session.thenRun(action);
  }

  /** The session if it has started, even if it has since stopped; never waits. */
  public @Nullable SparkSession peek() {
    CompletableFuture<SparkSession> now = session;
    return now.isDone() && !now.isCompletedExceptionally() ? now.join() : null;
  }

  /** The session if it is running; never waits. */
  public @Nullable SparkSession running() {
    SparkSession spark = peek();
    return spark == null || spark.sparkContext().isStopped() ? null : spark;
  }

  /**
   * Applies settings, with a new session if they need one or {@code restart} is set. If Spark does
   * not start with them, they are taken back.
   */
  public void configure(Map<String, String> settings, boolean restart) throws InterruptedException {
    CompletableFuture.allOf(session).exceptionally(failure -> null).join();
    SparkSession now = running();
    if (!restart && now != null && settings.keySet().stream().allMatch(now.conf()::isModifiable)) {
      settings.forEach(now.conf()::set);
      changed.putAll(settings);
      return;
    }
    SparkSession previous = peek();
    Map<String, String> before = Map.copyOf(changed);
    changed.putAll(settings);
    session = start(previous);
    try {
      await();
    } catch (UserError refused) {
      changed.clear();
      changed.putAll(before);
      // If that one has been stopped, the next cell to need Spark starts another.
      session = previous != null ? CompletableFuture.completedFuture(previous) : start(null);
      throw refused;
    }
  }

  /** Sends jars to executors, in this session and later ones. */
  public void addJars(List<Path> added) throws InterruptedException {
    SparkSession spark = await();
    jars.addAll(added);
    added.forEach(jar -> spark.sparkContext().addJar(jar.toUri().toString()));
  }

  /** The Spark UI's address with its token; null if the UI or the session is off. */
  public @Nullable String uiLink() {
    SparkSession spark = running();
    Option<String> address = spark == null ? Option.empty() : spark.sparkContext().uiWebUrl();
    // The UI listens on loopback even when the driver's own address is on a cluster's network.
    return address.isEmpty()
        ? null
        : UiToken.link(address.get().replaceFirst("//.*:", "//127.0.0.1:"));
  }

  /** Cancels every job. */
  public void cancelJobs() {
    SparkSession spark = running();
    if (spark != null) {
      spark.sparkContext().cancelAllJobs();
    }
  }

  /** Stops the session if it is running. */
  public void stop() {
    SparkSession spark = running();
    if (spark != null) {
      spark.stop();
    }
  }
}
