package kindling.frames;

import static kindling.frames.Checks.values;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class ClusterPathsTest extends EveryPath {
  @Override
  SparkSession open() {
    return Sessions.cluster();
  }

  @Test
  void sparksOwnResultLimitGivesTheSameAdvice() {
    Checks.refusal(() -> Frames.toFrame(spark.range(0, 100_000_000, 1, 50)))
        .hasMessageStartingWith("toFrame stopped: total size of")
        .hasMessageContainingAll("spark.driver.maxResultSize (64.0 MiB)", "applyInFrames");
  }

  @Test
  void functionsRunInOtherJvms() {
    Udf<Long> process = Frames.udf("long", (Long id) -> ProcessHandle.current().pid());
    assertThat(values(spark.range(4).select(process.apply("id"))))
        .hasSize(4)
        .doesNotContain(ProcessHandle.current().pid());
  }
}
