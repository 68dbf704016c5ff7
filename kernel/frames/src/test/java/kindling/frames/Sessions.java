package kindling.frames;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import kindling.frames.embed.Embedding;
import org.apache.spark.sql.SparkSession;
import scala.Option;

/** The sessions that the tests share. A JVM can run only one Spark context at a time. */
final class Sessions {
  /** Two threads, and a second attempt for each task. */
  private static final String LOCAL = "local[2,2]";

  private static final String CLUSTER = "local-cluster[2,1,1024]";

  private static SparkSession current;

  private Sessions() {}

  static SparkSession local() {
    return open(LOCAL);
  }

  static SparkSession cluster() {
    try {
      Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return open(CLUSTER);
  }

  /** Runs a test with one setting of the active session changed. */
  static void with(String key, String value, Runnable test) {
    var conf = SparkSession.active().conf();
    Option<String> before = conf.getAll().get(key);
    conf.set(key, value);
    try {
      test.run();
    } finally {
      if (before.isDefined()) {
        conf.set(key, before.get());
      } else {
        conf.unset(key);
      }
    }
  }

  private static synchronized SparkSession open(String master) {
    if (current != null && !current.sparkContext().master().equals(master)) {
      current.stop();
      current = null;
    }
    if (current == null) {
      current =
          SparkSession.builder()
              .withExtensions(Embedding.extensions())
              .master(master)
              .config("spark.ui.enabled", false)
              .config("spark.task.maxFailures", 2)
              .config("spark.driver.maxResultSize", "64m")
              .config("spark.sql.shuffle.partitions", 2)
              // Spark would otherwise hide generated code that does not compile.
              .config("spark.sql.codegen.fallback", false)
              .config("spark.sql.codegen.factoryMode", "CODEGEN_ONLY")
              .config("spark.sql.session.timeZone", "America/Los_Angeles")
              .config("spark.sql.datetime.java8API.enabled", true)
              .config("spark.sql.timeType.enabled", true)
              .config("spark.sql.warehouse.dir", "target/warehouse")
              .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
              .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
              .getOrCreate();
    }
    SparkSession.setActiveSession(current);
    return current;
  }
}
