package kindling.checks;

import static kindling.checks.Checks.assertCached;
import static kindling.checks.Checks.assertCollectsAtMost;
import static kindling.checks.Checks.assertNoUdf;
import static kindling.checks.Checks.assertRowsEqual;
import static kindling.checks.Checks.assertScansAtMost;
import static kindling.checks.Checks.assertSchema;
import static kindling.checks.Checks.assertShufflesAtMost;
import static kindling.frames.Frames.aggregateUdf;
import static kindling.frames.Frames.applyInFrames;
import static kindling.frames.Frames.cacheNow;
import static kindling.frames.Frames.row;
import static kindling.frames.Frames.toFrame;
import static kindling.frames.Frames.toSpark;
import static kindling.frames.Frames.udf;
import static kindling.frames.Frames.uncacheAll;
import static kindling.frames.Frames.vectorUdf;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import kindling.frames.Frame;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tech.tablesaw.api.DoubleColumn;

/** The assertions on a real session. Those that count work also hold the metrics module to it. */
class ChecksTest {
  private static SparkSession spark;
  private static Dataset<Row> file;

  @BeforeAll
  static void start(@TempDir Path folder) {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.warehouse.dir", "target/warehouse")
            .getOrCreate();
    String path = folder.resolve("rows").toString();
    spark.range(100).selectExpr("id", "id % 4 as k", "double(id) as v").write().parquet(path);
    file = spark.read().parquet(path);
  }

  @AfterEach
  void dropCaches() {
    uncacheAll();
  }

  private static Frame doubles(double... values) {
    return Frame.create(List.of(DoubleColumn.create("v", values)));
  }

  @Test
  void rowsMatchInAnyOrderAndWithinTheTolerance() {
    String schema = "id int, v double, m map<string,array<double>>";
    assertRowsEqual(
        Frame.of(schema, row(1, 0.3, Map.of("a", List.of(0.3))), row(2, Double.NaN, null)),
        toSpark(
            schema, row(2, Double.NaN, null), row(1, 0.1 + 0.2, Map.of("a", List.of(0.1 + 0.2)))));
    assertRowsEqual(Frame.of("n int", row(2)), Frame.of("n long", row(2L)));
    assertRowsEqual(
        Frame.of("n int", row(2)), Frame.of("n decimal(5,2)", row(new BigDecimal("2.00"))));
    assertRowsEqual(doubles(0), doubles(1e-15));
    assertRowsEqual(
        Frame.of("a double, b double", row(1.0, 100.0), row(1.001, 109.0)),
        Frame.of("a double, b double", row(1.0, 105.0), row(1.001, 95.0)),
        0.06);
  }

  static Stream<Arguments> differences() {
    return Stream.of(
        arguments("s string", row(""), row((Object) null), "s=\"\"", "s=null"),
        arguments("s string", row("null"), row((Object) null), "s=\"null\"", "s=null"),
        arguments("v double", row(Double.NaN), row((Object) null), "v=NaN", "v=null"),
        arguments("v double", row(1.0), row(1.00001), "v=1.0", "v=1.00001"),
        arguments("v double", row(Double.POSITIVE_INFINITY), row(1.0), "v=Infinity", "v=1.0"),
        arguments(
            "n long",
            row(9007199254740993L),
            row(9007199254740992L),
            "n=9007199254740993",
            "n=9007199254740992"),
        arguments("a array<int>", row(List.of(1, 2)), row(List.of(2, 1)), "a=[1, 2]", "a=[2, 1]"));
  }

  @ParameterizedTest
  @MethodSource("differences")
  void aDifferenceShowsBothRows(
      String schema, Row expected, Row actual, String missing, String extra) {
    assertThatThrownBy(() -> assertRowsEqual(toSpark(schema, expected), toSpark(schema, actual)))
        .hasMessage(
            "The rows differ. Expected 1 row and got 1.\nMissing:\n  %s\nNot expected:\n  %s",
            missing, extra);
  }

  @Test
  void duplicatesColumnsAndSizesCount() {
    assertThatThrownBy(() -> assertRowsEqual(doubles(1, 1, 2), doubles(1, 2, 2)))
        .hasMessageEndingWith("Missing:\n  v=1.0\nNot expected:\n  v=2.0");
    assertThatThrownBy(() -> assertRowsEqual(doubles(1), Frame.of("w double", row(1.0))))
        .hasMessage("The columns differ.\n  expected: [v]\n  actual:   [w]");
    assertThatThrownBy(() -> assertRowsEqual(spark.range(1), spark.range(1L << 50)))
        .hasMessageStartingWith("The rows differ. Expected 1 row and got at least 1,001.");
    assertThatThrownBy(() -> assertRowsEqual(doubles(1), null))
        .hasMessageEndingWith("but got null.");
    assertThatThrownBy(() -> assertRowsEqual(spark.range(100_001), spark.range(100_001)))
        .hasMessageContaining("up to 100,000 rows");
  }

  @Test
  void schemasIgnoreOnlyNullability() {
    assertSchema("id long, a array<int>", spark.range(1).selectExpr("id", "array(1) as a"));
    assertThatThrownBy(() -> assertSchema("id int", toFrame(spark.range(1))))
        .hasMessage("The schema differs.\n  expected: id int\n  actual:   id bigint");
  }

  @Test
  void cachingIsOfTheDatasetItself() {
    assertCached(file.filter("k = 1").cache());
    assertThatThrownBy(() -> assertCached(file.filter("k = 1").select("id")))
        .hasMessageContaining("is not cached");
    assertThatThrownBy(() -> assertCached(file.filter("k = 1"), StorageLevel.DISK_ONLY()))
        .hasMessageContaining("unpersist");
  }

  @Test
  void everyKindOfUserFunctionIsFound() {
    assertNoUdf(toSpark(toFrame(file)).selectExpr("filter(array(id), x -> x > 1)"));
    udf("long", (Long n) -> n).register("same");
    file.createOrReplaceTempView("rows");
    List<Dataset<?>> withFunctions =
        List.of(
            cacheNow(file.selectExpr("same(id)")),
            spark.sql("select * from rows where id = (select max(same(id)) from rows)"),
            file.select(vectorUdf("double", (DoubleColumn v) -> v).apply("v")),
            file.agg(aggregateUdf("double", (DoubleColumn v) -> v.mean()).apply("v")),
            applyInFrames(file.groupBy("k"), group -> group, file.schema()),
            file.filter((FilterFunction<Row>) row -> true),
            file.map((MapFunction<Row, Long>) row -> 1L, Encoders.LONG()),
            spark.createDataFrame(file.javaRDD().map(row -> row), file.schema()));
    for (Dataset<?> dataset : withFunctions) {
      assertThatThrownBy(() -> assertNoUdf(dataset))
          .hasMessageContaining("built-in functions instead");
    }
  }

  /** The work passes at its true count, and fails at one less. */
  private static void assertCounts(
      int count, BiConsumer<Integer, Executable> assertion, Executable work) {
    assertion.accept(count, work);
    assertThatThrownBy(() -> assertion.accept(count - 1, work))
        .hasMessageMatching("The work \\w+ " + count + " .*");
  }

  @Test
  void scansAreReadsThatNoCacheServed() {
    assertCounts(2, Checks::assertScansAtMost, () -> twoActions(file.filter("k > 0")));
    assertCounts(1, Checks::assertScansAtMost, () -> file.orderBy("v").collectAsList());
    assertCounts(2, Checks::assertScansAtMost, () -> toFrame(file.union(file)));
    assertCounts(
        1,
        Checks::assertScansAtMost,
        () -> {
          Dataset<Row> shared = file.filter("k > 0").cache();
          twoActions(shared);
          shared.unpersist(true);
        });
    Dataset<Row> warm = cacheNow(file.filter("k > 1"));
    assertScansAtMost(0, () -> twoActions(warm));
    JavaRDD<Row> rdd = file.javaRDD();
    assertCounts(2, Checks::assertScansAtMost, () -> rdd.take((int) rdd.count() / 100));
  }

  private static void twoActions(Dataset<Row> rows) {
    rows.count();
    toFrame(rows.groupBy("k").count());
  }

  @Test
  void shufflesAreCountedOnceEach() {
    assertShufflesAtMost(0, () -> toFrame(file.filter("k = 1")));
    assertCounts(1, Checks::assertShufflesAtMost, () -> toFrame(file.groupBy("k").count()));
    assertCounts(
        2,
        Checks::assertShufflesAtMost,
        () -> file.repartition(3).groupBy("k").count().collectAsList());
    assertCounts(
        1,
        Checks::assertShufflesAtMost,
        () -> file.javaRDD().map(row -> row.getLong(1)).distinct().count());
  }

  @Test
  void rowsAreCountedOnEveryWayToTheDriver() {
    BiConsumer<Integer, Executable> collects = (limit, work) -> assertCollectsAtMost(limit, work);
    assertCounts(100, collects, () -> toFrame(file));
    assertCounts(25, collects, () -> file.filter("k = 1").collectAsList());
    assertCounts(4, collects, () -> file.groupBy("k").count().orderBy("k").collect());
    assertCounts(7, collects, () -> file.takeAsList(7));
    assertCounts(3, collects, () -> file.tail(3));
    assertCounts(5, collects, () -> file.orderBy("v").limit(5).collectAsList());
    assertCounts(100, collects, () -> file.toLocalIterator().forEachRemaining(row -> {}));
    FlatMapFunction<Row, Long> twice = row -> List.of(1L, 2L).iterator();
    assertCounts(200, collects, () -> file.flatMap(twice, Encoders.LONG()).collectAsList());
    assertCollectsAtMost(0, () -> file.count());
    assertThatThrownBy(() -> assertCollectsAtMost(1000, () -> file.javaRDD().collect()))
        .hasMessageContaining("called collect on an RDD");
  }
}
