package kindling.jupyter.spark;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.apache.ivy.core.settings.IvySettings;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.util.MavenUtils;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** What the kernel needs of a session that Spark's public API lacks, or gives only by a job. */
public final class SessionInternals {
  private SessionInternals() {}

  /** Builds a new session's state, and gives it the SQL functions registered in the last. */
  static void prepare(SparkSession next, @Nullable SparkSession previous) {
    FunctionRegistry functions = next.sessionState().functionRegistry();
    if (previous != null) {
      FunctionRegistry old = previous.sessionState().functionRegistry();
      for (FunctionIdentifier name : CollectionConverters.asJava(old.listFunction())) {
        if (!functions.functionExists(name)) {
          functions.registerFunction(
              name, old.lookupFunction(name).get(), old.lookupFunctionBuilder(name).get());
        }
      }
    }
  }

  /** The tables and temporary views that SQL can name without a database. */
  public static List<String> tableNames(SparkSession spark) {
    SessionCatalog catalog = spark.sessionState().catalog();
    return CollectionConverters.asJava(catalog.listTables(catalog.getCurrentDatabase())).stream()
        .map(TableIdentifier::table)
        .toList();
  }

  /** Downloads artifacts and what they depend on, as {@code spark-submit --packages} does. */
  public static List<Path> resolve(SparkSession spark, List<String> coordinates) {
    SparkConf conf = spark.sparkContext().getConf();
    PrintStream quiet =
        new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8);
    Option<String> repositories = conf.getOption("spark.jars.repositories");
    Option<String> cache = conf.getOption("spark.jars.ivy");
    Option<String> file = conf.getOption("spark.jars.ivySettings");
    IvySettings settings =
        file.isDefined()
            ? MavenUtils.loadIvySettings(file.get(), repositories, cache, quiet)
            : MavenUtils.buildIvySettings(repositories, cache, true, quiet);
    return CollectionConverters.asJava(
            MavenUtils.resolveMavenCoordinates(
                String.join(",", coordinates),
                settings,
                Option.empty(),
                true,
                CollectionConverters.asScala(List.<String>of()).toSeq(),
                false,
                quiet))
        .stream()
        .map(Path::of)
        .toList();
  }
}
