package kindling.forecast;

import static kindling.forecast.Forecasts.fitLinear;
import static kindling.forecast.Forecasts.fitProphetStyle;
import static kindling.forecast.Forecasts.splitByTime;
import static kindling.forecast.Forecasts.syntheticDisks;
import static kindling.frames.Frames.applyInFrames;
import static kindling.frames.Frames.toFrame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import kindling.frames.Frame;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class DisksTest {
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.warehouse.dir", "target/warehouse")
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @Test
  void aDisksRowsDependOnlyOnItsIdAndTheSeed() {
    List<Row> few = syntheticDisks(8, 1).collectAsList();
    assertThat(few).hasSize(8 * 31).isNotEqualTo(syntheticDisks(8, 2).collectAsList());
    spark.conf().set("spark.sql.leafNodeDefaultParallelism", 7);
    try {
      assertThat(syntheticDisks(20, 1).where("disk_id < 8").collectAsList()).isEqualTo(few);
    } finally {
      spark.conf().unset("spark.sql.leafNodeDefaultParallelism");
    }
    assertThat(syntheticDisks(0, 1).collectAsList()).isEmpty();
    assertThatThrownBy(() -> syntheticDisks(-1, 1)).hasMessageContaining("cannot make -1 disks");
  }

  @Test
  void eachModelWinsOnTheKindThatSuitsIt() {
    Frame scores =
        toFrame(
            applyInFrames(
                syntheticDisks(400, 3).groupBy("disk_id", "kind"),
                (key, disk) -> {
                  TimeSplit split = splitByTime(disk, "day", 7);
                  double line = fitLinear(split.train(), "day", "free_gb").rmse(split.test());
                  double curve =
                      fitProphetStyle(split.train(), "day", "free_gb").rmse(split.test());
                  return Frame.oneRow("kind", key.get(1), "line_wins", line < curve);
                },
                "kind string, line_wins boolean"));
    var winners = scores.where(scores.booleanColumn("line_wins").isTrue()).stringColumn("kind");
    assertThat(scores.rowCount()).isEqualTo(400);
    assertThat(winners.countOccurrences("steady")).isGreaterThan(60);
    assertThat(winners.countOccurrences("weekly")).isLessThan(20);
    assertThat(winners.countOccurrences("slope change")).isLessThan(20);
  }

  @Test
  void anErrorNamesTheDisk() {
    var disks = syntheticDisks(4, 1).where("disk_id <> 2 or day = '2025-01-09'");
    var fitted =
        applyInFrames(
            disks.groupBy("disk_id"),
            disk -> Frame.oneRow("rmse", fitLinear(disk, "day", "free_gb").rmse(disk)),
            "rmse double");
    assertThatThrownBy(() -> toFrame(fitted))
        .hasMessageContainingAll("disk_id = 2", "values only at 2025-01-09");
  }
}
