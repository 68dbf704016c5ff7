package kindling.jupyter.spark;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.ivy.core.settings.IvySettings;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Hex;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.plans.logical.Limit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.MavenUtils;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** What the kernel needs of a session that Spark's public API lacks, or gives only by a job. */
public final class SessionInternals {
  private SessionInternals() {}

  /** Builds a new session's state, and gives it the SQL functions registered in the last. */
  static void prepare(SparkSession next, @Nullable SparkSession previous) {
    HadoopDefaults.trim(next.sparkContext());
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

  /**
   * The top left corner of a Dataset, with each value cut to {@code width} characters. Spark's
   * public API would analyse the query four times for this.
   */
  public static List<List<@Nullable String>> firstAsText(
      Dataset<?> data, int rows, int columns, int width) {
    QueryExecution whole = data.queryExecution();
    LogicalPlan source = whole.commandExecuted();
    List<NamedExpression> texts = new ArrayList<>();
    for (Attribute column : CollectionConverters.asJava(source.output()).subList(0, columns)) {
      Expression text =
          column.dataType().equals(DataTypes.BinaryType)
              ? new Hex(column)
              : new Cast(column, DataTypes.StringType, Option.empty());
      Expression cut =
          new Substring(
              text,
              new Literal(1, DataTypes.IntegerType),
              new Literal(width, DataTypes.IntegerType));
      texts.add(new UnresolvedAlias(cut, Option.apply(unnamed -> "shown")));
    }
    LogicalPlan corner =
        (LogicalPlan)
            Limit.apply(
                new Literal(rows, DataTypes.IntegerType),
                new Project(CollectionConverters.asScala(texts).toSeq(), source));
    QueryExecution query =
        org.apache.spark.sql.classic.Dataset.ofRows(whole.sparkSession(), corner).queryExecution();
    InternalRow[] found =
        SQLExecution.withNewExecutionId(
            query, Option.apply("head"), () -> query.executedPlan().executeCollect());
    return Arrays.stream(found).map(SessionInternals::texts).toList();
  }

  private static List<@Nullable String> texts(InternalRow row) {
    List<@Nullable String> texts = new ArrayList<>();
    for (int i = 0; i < row.numFields(); i++) {
      texts.add(row.isNullAt(i) ? null : row.getString(i));
    }
    return texts;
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
