package kindling.frames.spark;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SizeLimitTest {
  private static final long MB = 1 << 20;

  @Test
  void theErrorNeverShowsASizeThatReadsAsEqualToItsLimit() {
    assertThat(SizeLimit.exceeded(800 * MB + 1, 800 * MB, "setting"))
        .hasMessageContaining("the rows take more than the limit of 800.0 MB (setting).");
    assertThat(SizeLimit.exceeded(900 * MB, 800 * MB, "setting"))
        .hasMessageContaining("take at least 900.0 MB, and the limit is 800.0 MB (setting).");
  }
}
