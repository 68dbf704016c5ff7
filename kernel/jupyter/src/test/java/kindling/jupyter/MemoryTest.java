package kindling.jupyter;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MemoryTest {
  private static final long GB = 1L << 30;

  @Test
  void aShortageIsReportedOnlyIfStoppingKernelsWouldHelp() {
    assertThat(Memory.shortage(2, 8 * GB, GB / 2).orElseThrow()).contains("2 other", "shut down");
    assertThat(Memory.shortage(2, 2 * GB, Long.MAX_VALUE)).isPresent();
    assertThat(Memory.shortage(2, 8 * GB, 4 * GB)).isEmpty();
    assertThat(Memory.shortage(0, 8 * GB, GB / 2)).isEmpty();
  }
}
