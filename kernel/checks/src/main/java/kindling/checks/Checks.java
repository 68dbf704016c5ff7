package kindling.checks;

import static org.junit.jupiter.api.Assertions.fail;

import java.util.Set;
import kindling.checks.spark.Plans;
import kindling.frames.Frame;
import kindling.frames.spark.Schemas;
import kindling.frames.vector.Words;
import kindling.metrics.Activity;
import kindling.metrics.Job;
import kindling.metrics.Recorder;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;

/** The one entry point, meant for {@code import static kindling.checks.Checks.*}. */
public final class Checks {
  private static final double TOLERANCE = 1e-6;
  private static final HintBook HINTS = new HintBook();

  /** The actions that bring an RDD's elements to the driver. */
  private static final Set<String> RDD_COLLECTING =
      Set.of(
          "collect",
          "collectAsMap",
          "collectAsync",
          "collectPartitions",
          "countByKey",
          "countByValue",
          "lookup",
          "take",
          "takeAsync",
          "takeOrdered",
          "takeSample",
          "toLocalIterator",
          "top");

  private Checks() {}

  /**
   * Gives part of a test cell's points, and lets the cell go on if it fails: {@code check("nulls",
   * 1, () -> assertNull(squared.call(null)))}.
   */
  public static void check(String name, double points, Executable body) {
    Scorer.run(name, points, body);
  }

  /**
   * Compares Datasets or frames by column names and values, in any row order: {@code
   * assertRowsEqual(toSpark("id int", row(1)), df)}. Doubles may differ by one part in a million.
   */
  public static void assertRowsEqual(Object expected, @Nullable Object actual) {
    assertRowsEqual(expected, actual, TOLERANCE);
  }

  /** The same with a relative tolerance, here 1%: {@code assertRowsEqual(expected, df, 0.01)}. */
  public static void assertRowsEqual(Object expected, @Nullable Object actual, double tolerance) {
    RowComparison.assertEqual(expected, actual, tolerance);
  }

  /**
   * Compares the names, types and order of columns, but not whether they may be null: {@code
   * assertSchema("id long, ages array<int>", df)}.
   */
  public static void assertSchema(String expected, Dataset<?> actual) {
    assertSchema(Schemas.parseColumns(expected), actual.schema());
  }

  /** The same for a frame: {@code assertSchema("id long", toFrame(df))}. */
  public static void assertSchema(String expected, Frame actual) {
    assertSchema(Schemas.parseColumns(expected), actual.schema());
  }

  private static void assertSchema(StructType expected, StructType actual) {
    if (!expected.catalogString().equals(actual.catalogString())) {
      fail(
          "The schema differs.\n  expected: %s\n  actual:   %s"
              .formatted(columns(expected), columns(actual)));
    }
  }

  private static String columns(StructType schema) {
    return schema
        .catalogString()
        .replaceAll("^struct<|>$", "")
        .replace(",", ", ")
        .replace(':', ' ');
  }

  /** Passes if this very Dataset is marked to be cached: {@code assertCached(df)}. */
  public static void assertCached(Dataset<?> dataset) {
    if (!dataset.storageLevel().isValid()) {
      fail(
          "The Dataset is not cached. Call cache() or persist() on it, after its last transformation.");
    }
  }

  /** The same at one level: {@code assertCached(df, StorageLevel.DISK_ONLY())}. */
  public static void assertCached(Dataset<?> dataset, StorageLevel level) {
    assertCached(dataset);
    if (!dataset.storageLevel().equals(level)) {
      fail(
          "The Dataset is cached as \"%s\", not as \"%s\". To change the level, unpersist() it first."
              .formatted(dataset.storageLevel().description(), level.description()));
    }
  }

  /** Passes if only Spark's built-in functions compute the Dataset: {@code assertNoUdf(df)}. */
  public static void assertNoUdf(Dataset<?> dataset) {
    Set<String> functions = Plans.functions(dataset);
    if (!functions.isEmpty()) {
      fail(
          "The Dataset uses %s. Use Spark's built-in functions instead."
              .formatted(String.join(" and ", functions)));
    }
  }

  /**
   * Runs the work and counts how often it reads a source and not a cache: {@code
   * assertScansAtMost(1, () -> report(logs))}.
   */
  public static void assertScansAtMost(int limit, Executable work) {
    long scans = watch(work).scans();
    if (scans > limit) {
      fail(
          "The work made %s of its sources, and the limit is %d. Cache what several actions share."
              .formatted(Words.count(scans, "scan"), limit));
    }
  }

  /** Runs the work and counts its shuffles: {@code assertShufflesAtMost(1, () -> toFrame(df))}. */
  public static void assertShufflesAtMost(int limit, Executable work) {
    long shuffles = watch(work).shuffles();
    if (shuffles > limit) {
      fail(
          "The work made %s, and the limit is %d. Each is an Exchange in explain()."
              .formatted(Words.count(shuffles, "shuffle"), limit));
    }
  }

  /**
   * Runs the work and counts the rows that come to the driver: {@code assertCollectsAtMost(10, ()
   * -> busiest(trips))}.
   */
  public static void assertCollectsAtMost(long limit, Executable work) {
    Activity activity = watch(work);
    long rows = activity.rowsCollected();
    if (rows > limit) {
      fail(
          "The work brought %s to the driver, and the limit is %d. Filter or aggregate in Spark first."
              .formatted(Words.count(rows, "row"), limit));
    }
    for (Job job : activity.jobs()) {
      if (job.query() == Job.NO_QUERY && RDD_COLLECTING.contains(job.action())) {
        fail(
            "The work called %s on an RDD, whose rows Spark does not count. Collect a Dataset instead."
                .formatted(job.action()));
      }
    }
  }

  private static Activity watch(Executable work) {
    Activity activity;
    try (Recorder recorder = new Recorder(SparkSession.active())) {
      work.execute();
      activity = recorder.activity();
    } catch (Throwable thrown) {
      throw ExceptionUtils.asRuntimeException(thrown);
    }
    return activity.complete() ? activity : fail("The work ran too many Spark jobs to count.");
  }

  /** Prints a question's next hint: {@code hint("adults")}. */
  public static void hint(String id) {
    System.out.println(HINTS.next(id));
  }

  /**
   * Loads hints, as the cell that {@code kindling release} writes does: {@code loadHints("adults",
   * "VXNlIGZpbHRlci4=")}. They are lines in Base64, so that nobody reads them by accident.
   */
  public static void loadHints(String id, String encoded) {
    HINTS.load(id, encoded);
  }

  /** Stands for a value that the student is to write: {@code Dataset<Row> adults = todo();}. */
  @SuppressWarnings({"TypeParameterUnusedInFormals", "DoNotCallSuggester"}) // It fits any type.
  public static <T> T todo() {
    throw notAttempted();
  }

  /**
   * Stands for the body of a method that the student is to write: {@code throw notAttempted();}.
   */
  public static NotAttempted notAttempted() {
    return new NotAttempted();
  }
}
