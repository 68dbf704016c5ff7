package kindling.frames;

import static kindling.frames.Checks.*;
import static kindling.frames.Frames.*;
import static org.apache.spark.sql.functions.*;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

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
}
