package kindling.frames;

import static kindling.frames.Checks.*;
import static kindling.frames.Frames.*;
import static org.apache.spark.sql.functions.*;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.session_window;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.Table;

class FrameFunctionsTest {
  private final SparkSession spark = Sessions.local();

  private static final String SCHEMA = "id long, v double";

  private final Dataset<Row> data =
      toSpark(SCHEMA, row(1, 1), row(1, 2), row(2, 3), row(2, 5), row(2, 10));

  @Test
  void subtractsTheMean() {
    Dataset<Row> centred =
        applyInFrames(
            data.groupBy("id"),
            g -> {
              DoubleColumn v = g.doubleColumn("v");
              return g.assign("v", v.subtract(v.mean()));
            },
            SCHEMA);
    assertRows(centred, row(1L, -0.5), row(1L, 0.5), row(2L, -3.0), row(2L, -1.0), row(2L, 4.0));
  }

  @Test
  void buildingAndPrintingAPlanRunsNoJob() {
    Dataset<Row> source = spark.range(9).select(col("id"), rand(1).as("v")).repartition(2);
    int jobs =
        jobsDuring(
            spark,
            () -> {
              Dataset<Row> grouped = applyInFrames(source.groupBy("id"), g -> g, SCHEMA);
              Dataset<Row> paired =
                  applyInFrames(grouped.groupBy("id"), source.groupBy("id"), (l, r) -> l, SCHEMA);
              assertThat(mapInFrames(paired, f -> f, SCHEMA).queryExecution().toString())
                  .contains("MapInFrames", "ApplyInFrames", "PackGroups");
            });
    assertThat(jobs).isZero();
  }

  @Test
  void matchesResultColumnsByName() {
    assertRows(
        applyInFrames(data.groupBy(), g -> Frame.oneRow("b", 2, "A", 1), "a int, b double"),
        row(1, 2.0));
  }

  @Test
  void wrongColumnsAreListed() {
    refusal(() -> each(g -> Frame.oneRow("iid", 1, "v", 1.0)))
        .hasMessageContaining("Missing: id. Unexpected: iid.");
    refusal(() -> each(g -> g.assign("extra", g.column("v"))))
        .hasMessageContaining("Unexpected: extra.");
    refusal(() -> each(g -> Table.create(IntColumn.create("other"))))
        .hasMessageContaining("Missing: id, v.");
    refusal(() -> mapInFrames(data, f -> f.selectColumns("id"), SCHEMA).collect())
        .hasMessageContaining("Missing: v.");
  }

  @Test
  void aValueThatDoesNotFitNamesItsGroupAndColumn() {
    refusal(() -> each(g -> Frame.oneRow("id", 1, "v", "high")))
        .hasMessageStartingWith(
            "For the group id = 1, the function of applyInFrames returned, in the column v, \"high\""
                + " (String), which does not fit the type double.");
    refusal(
            () ->
                applyInFrames(data.groupBy(), g -> Frame.oneRow("n", null), "n int not null")
                    .collect())
        .hasMessageContaining("NOT NULL");
    refusal(() -> each(g -> null)).hasMessageContaining("returned null");
  }

  @Test
  void unevenColumnsAreRefused() {
    refusal(
            () ->
                each(
                    g -> {
                      g.doubleColumn("v").append(0.0);
                      return g;
                    }))
        .hasMessageContaining("The column v has 3 values, but the table has 2 rows.");
  }

  @Test
  void aTableWithNoColumnsGivesNoRows() {
    assertThat(each(g -> Frame.create())).isEmpty();
    assertThat(mapInFrames(data, f -> Table.create(), SCHEMA).count()).isZero();
  }

  @Test
  void keysAreTypedAndComputedOnesAreNotInTheFrame() {
    Dataset<Row> result =
        applyInFrames(
            data.groupBy(col("id"), col("v").mod(2).as("odd")),
            (key, g) ->
                Frame.oneRow(
                    "id",
                    key.getLong(0),
                    "odd",
                    key.<Double>getAs("odd"),
                    "columns",
                    g.columnNames()),
            "id long, odd int, columns array<string>");
    List<String> names = List.of("id", "v");
    assertRows(result, row(1L, 0, names), row(1L, 1, names), row(2L, 0, names), row(2L, 1, names));
    assertRows(
        applyInFrames(
            data.groupBy(),
            (key, g) -> Frame.oneRow("keys", key.size(), "n", g.rowCount()),
            "keys int, n int"),
        row(0, 5));
  }

  @Test
  void aConstantKeyMakesOneGroup() {
    assertRows(
        applyInFrames(data.groupBy(lit(1)), (key, g) -> Frame.oneRow("k", key.get(0)), "k int"),
        row(1));
  }

  @Test
  void groupsByAWindowAndByANameInAnotherCase() {
    Dataset<Row> times = spark.sql("select timestamp_seconds(id * 86400) at from range(7)");
    Dataset<Row> result =
        applyInFrames(
            times.groupBy(window(col("AT"), "5 days")),
            (key, g) ->
                Frame.oneRow(
                    "end",
                    key.getStruct(0).getAs("end"),
                    "n",
                    g.rowCount(),
                    "name",
                    g.column(0).name()),
            "end timestamp, n int, name string");
    assertRows(
        result,
        row(Instant.ofEpochSecond(5 * 86400), 5, "at"),
        row(Instant.ofEpochSecond(10 * 86400), 2, "at"));
    assertThat(applyInFrames(data.groupBy("ID"), g -> g.head(1), SCHEMA).count()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "values (null), (null), (double('NaN')), (double('NaN')), (0d), (double('-0.0')), (1d)",
        "values (array(float('-0.0'))), (array(0f)), (array(null)), (null)",
        "values (''), (null), ('NA'), (''), ('a'), ('A')",
        "values ('a' collate utf8_lcase), ('A' collate utf8_lcase), ('b' collate utf8_lcase)",
        "values (x'01'), (x'01'), (x'')"
      })
  void groupsAsSparkDoes(String keys) {
    Dataset<Row> input = spark.sql(keys).toDF("k").repartition(2);
    Dataset<Row> counts = input.groupBy("k").count().select("count");
    assertSameRows(
        applyInFrames(input.groupBy("k"), g -> Frame.oneRow("n", g.rowCount()), "n long"), counts);
    assertSameRows(
        applyInFrames(
            input.groupBy("k"),
            input.groupBy("k"),
            (l, r) -> Frame.oneRow("n", Math.min(l.rowCount(), r.rowCount())),
            "n long"),
        counts);
  }

  @Test
  void aGroupLargerThanABatchIsOneCallAndNoInputIsNone() {
    Lambda1<Frame, Table> size = g -> Frame.oneRow("n", g.rowCount());
    assertRows(
        applyInFrames(spark.range(0, 1_200_000, 1, 2).groupBy(), size, "n int"), row(1_200_000));
    assertRows(applyInFrames(spark.range(9).where("id < 0").groupBy(), size, "n int"));
    assertRows(applyInFrames(spark.range(0, 1, 1, 2).groupBy("id"), size, "n int"), row(1));
  }

  @Test
  void aResultJoinsItself() {
    Dataset<Row> keys = toSpark("id long", row(1), row(1), row(2));
    for (Dataset<Row> result :
        List.of(
            applyInFrames(keys.groupBy("id"), g -> g, "id long"),
            applyInFrames(keys.groupBy("id"), keys.groupBy("id"), (l, r) -> l, "id long"),
            mapInFrames(keys, f -> f, "id long"),
            toSpark(toFrame(keys)))) {
      assertThat(result.as("a").join(result.as("b"), expr("a.id = b.id")).count()).isEqualTo(5);
      assertRows(
          result.as("a").join(result.as("b"), expr("a.id < b.id")), row(1L, 2L), row(1L, 2L));
      assertThat(result.crossJoin(result).union(result.crossJoin(result)).count()).isEqualTo(18);
    }
  }

  @Test
  void aCogroupPairsKeysOfOtherNamesAndWidths() {
    Dataset<Row> other = toSpark("k int, w string", row(2, "b"), row(3, "c"));
    Dataset<Row> result =
        applyInFrames(
            data.groupBy("id"),
            other.groupBy("k"),
            (key, l, r) ->
                Frame.oneRow(
                    "id",
                    key.getLong(0),
                    "l",
                    l.doubleColumn("v").size(),
                    "r",
                    r.stringColumn("w").size()),
            "id long, l int, r int");
    assertRows(result, row(1L, 2, 0), row(2L, 3, 1), row(3L, 0, 1));
  }

  @Test
  void groupingsThatCannotWorkAreRefusedAtOnce() {
    refusal(() -> applyInFrames(data.groupBy("id", "v"), data.groupBy("id"), (l, r) -> l, SCHEMA))
        .hasMessageContaining("grouped by 2 columns and the second by 1");
    refusal(
            () ->
                applyInFrames(
                    data.groupBy("id"),
                    data.groupBy(col("id").cast("string")),
                    (l, r) -> l,
                    SCHEMA))
        .hasMessageContainingAll("bigint", "string");
    refusal(() -> applyInFrames(data.rollup("id"), g -> g, SCHEMA))
        .hasMessageContaining("plain groupBy");
    refusal(() -> applyInFrames(data.groupBy(map(col("id"), col("v"))), g -> g, SCHEMA))
        .hasMessageContaining("no order");
    refusal(() -> applyInFrames(data.toDF("x", "X").groupBy(), g -> g, SCHEMA))
        .hasMessageContaining("\"x\" and a column \"X\"");
    refusal(() -> mapInFrames(data, f -> f, "a int, A int"))
        .hasMessageContaining("\"a\" and a column \"A\"");
  }

  @Test
  void aGroupOverTheLimitIsNamed() {
    Dataset<Row> skewed =
        spark.range(300_000).select(when(col("id").gt(9), "big").as("k"), col("id"));
    Sessions.with(
        "spark.kindling.maxGroupSize",
        "1m",
        () ->
            refusal(() -> applyInFrames(skewed.groupBy("k"), g -> g, skewed.schema()).count())
                .hasMessageStartingWith(
                    "The group k = \"big\" is too large: it has passed the limit of 1.0 MB"));
  }

  @Test
  void smallCostlyGroupsAreStillSpreadOverTasks() {
    Dataset<Row> tasks =
        applyInFrames(
            spark.range(20).groupBy("id"),
            g -> Frame.oneRow("task", TaskContext.getPartitionId()),
            "task int");
    assertThat(values(tasks)).containsOnly(0, 1);
  }

  @Test
  void batchesMayGrowAndBeChained() {
    Dataset<Row> ten = spark.range(0, 10, 1, 1).toDF();
    assertThat(
            mapInFrames(ten, f -> Table.create(IntColumn.indexColumn("n", 100, 0)), "n int")
                .count())
        .isEqualTo(100);
    assertSameRows(mapInFrames(mapInFrames(ten, f -> f, "id long"), f -> f, "id long"), ten);
    Sessions.with(
        "spark.sql.execution.arrow.maxRecordsPerBatch",
        "4",
        () ->
            assertThat(values(mapInFrames(ten, f -> Frame.oneRow("n", f.rowCount()), "n int")))
                .containsExactly(4, 4, 2));
  }

  @Test
  void aConsumerMayStopEarlyOverOffHeapParquet(@TempDir Path folder) {
    spark.range(0, 50_000, 1, 1).write().mode("overwrite").parquet(folder.toString());
    Sessions.with(
        "spark.sql.columnVector.offheap.enabled",
        "true",
        () ->
            assertThat(
                    mapInFrames(spark.read().parquet(folder.toString()), f -> f, "id long")
                        .first()
                        .getLong(0))
                .isZero());
    assertThat(mapInFrames(spark.range(1L << 50), f -> f, "id long").limit(3).count()).isEqualTo(3);
  }

  private List<Row> each(Lambda1<Frame, Table> function) {
    return applyInFrames(data.where("id = 1").groupBy("id"), function, SCHEMA).collectAsList();
  }

  @Test
  void sessionWindowsAreRefusedNotSplit() {
    var sessions =
        spark
            .sql("select timestamp_seconds(id) t from range(3)")
            .groupBy(session_window(col("t"), "1 minute"));
    refusal(() -> applyInFrames(sessions, g -> g, "t timestamp"))
        .hasMessageContaining("session_window");
  }
}
