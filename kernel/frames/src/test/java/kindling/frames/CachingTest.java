package kindling.frames;

import static kindling.frames.Checks.*;
import static kindling.frames.Frames.*;
import static org.apache.spark.sql.functions.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CachingTest {
  private final SparkSession spark = Sessions.local();

  private final Dataset<Long> ids = spark.range(0, 1000, 1, 4);

  @BeforeEach
  @AfterEach
  void startAndEndEmpty() {
    uncacheAll();
  }

  @Test
  void cacheNowComputesOnce() {
    var calls = spark.sparkContext().longAccumulator();
    var counted =
        udf(
            "long",
            (Long id) -> {
              calls.add(1);
              return id;
            });
    Dataset<Row> cached = cacheNow(ids.select(counted.apply("id").as("id")));
    assertThat(calls.value()).isEqualTo(1000);
    assertThat(toFrame(cached).rowCount()).isEqualTo(1000);
    assertThat(calls.value()).isEqualTo(1000);
    Frame list = datasets();
    assertRows(
        list.selectColumns("name", "level", "disk_bytes", "share_cached"),
        row("Dataset[id]", "MEMORY_AND_DISK", 0L, 1.0));
    assertThat(list.longColumn("memory_bytes").getLong(0)).isPositive();
  }

  @Test
  void aNewLevelReplacesTheOld() {
    cacheNow(cacheNow(ids), StorageLevel.DISK_ONLY());
    assertRows(datasets().selectColumns("level", "memory_bytes"), row("DISK_ONLY", 0L));
    assertThat(datasets().longColumn("disk_bytes").getLong(0)).isPositive();
  }

  @Test
  void listsLazyAndPartlyFilledCachesWithoutRunningThem() {
    ids.repartition(3).cache();
    ids.cache().limit(1).collect();
    assertThat(
            jobsDuring(
                spark,
                () -> assertThat(values(datasets(), "share_cached")).containsExactly(0.0, 0.25)))
        .isZero();
  }

  @Test
  void listsViewsAndRddsByName() {
    ids.createOrReplaceTempView("numbers");
    spark.catalog().cacheTable("numbers");
    spark.range(5).javaRDD().setName("five").cache().count();
    assertThat(values(cached(), "name")).contains("numbers", "five");
    uncacheAll();
    assertThat(values(cached(), "name")).doesNotContain("numbers", "five");
  }

  @Test
  void aScopeUndoesOnlyWhatItDid() {
    try (var outer = cacheScope(ids)) {
      try (var inner = cacheScope(outer.dataset())) {
        assertThat(inner.dataset().storageLevel().useMemory()).isTrue();
      }
      assertThat(values(datasets(), "share_cached")).containsExactly(1.0);
    }
    assertThat(datasets().rowCount()).isZero();
  }

  @Test
  void aFailureLeavesNothingCached() {
    refusal(() -> cacheNow(ids.select(udf("long", (Long id) -> 1 / id).apply("id"))))
        .hasMessageContaining("/ by zero");
    assertThat(datasets().rowCount()).isZero();
    refusal(() -> cacheNow(ids, StorageLevel.NONE())).hasMessageContaining("stores nothing");
  }

  @Test
  void uncacheAllSparesTheOnlyCopyOfACheckpoint() {
    Dataset<Long> checkpoint = ids.localCheckpoint();
    uncacheAll();
    assertThat(checkpoint.count()).isEqualTo(1000);
  }

  /** Other tests' checkpoints may still be listed. */
  private static Frame datasets() {
    Frame all = cached();
    return all.where(all.stringColumn("name").startsWith("Dataset"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select count(*) from t",
        "select k, sum(price), max(s), max(a) from t group by k",
        "select * from t where id between 9990 and 10010 or s is null and id < 50",
        "select id, transform(a, x -> x + k), upper(s) from t where k = 3 order by id limit 5",
        "select l.id, l.a, r.s from t l join t r on l.id = r.k * 1000 and r.id < 9",
        "select /*+ merge(l) */ l.s, r.a from t l join t r on l.id = r.id + 1 where l.k = 1",
        "select id, explode(a) from t where id < (select max(k) from t)",
        "select s from t where k = 1 union all select string(a) from t where id < 3"
      })
  void aQueryGivesTheSameRowsFromTheCache(String query) {
    Dataset<Row> data = mixed();
    data.createOrReplaceTempView("t");
    List<Object> expected = rows(spark.sql(query));
    try (var scope = cacheScope(data)) {
      Dataset<Row> again = spark.sql(query);
      assertSameRows(rows(again), expected);
      assertThat(again.queryExecution().executedPlan().toString()).contains("ColumnarToRow");
      Sessions.with(
          "spark.sql.adaptive.enabled",
          "false",
          () -> assertSameRows(rows(spark.sql(query)), expected));
    }
  }

  @Test
  void aFilterSkipsTheCachedBatchesThatCannotMatch() {
    try (var scope = cacheScope(mixed())) {
      Sessions.with(
          "spark.sql.adaptive.enabled",
          "false",
          () -> {
            Dataset<Row> last = scope.dataset().filter("id > 23990").select("id");
            assertThat(last.collectAsList()).hasSize(9);
            var scan = last.queryExecution().executedPlan().collectLeaves().head();
            assertThat(scan.longMetric("numOutputRows").value()).isEqualTo(2000);
          });
    }
  }

  /** Each partition is cached as batches of 10,000 and 2,000 rows. */
  private Dataset<Row> mixed() {
    return spark
        .range(0, 24_000, 1, 2)
        .selectExpr(
            "id",
            "int(id % 9) k",
            "if(id % 5 = 0, null, repeat('é', int(id % 4))) s",
            "cast(id / 8 as decimal(9, 2)) price",
            "if(id % 7 = 0, null, array(id, nullif(id % 3, 0))) a");
  }
}
