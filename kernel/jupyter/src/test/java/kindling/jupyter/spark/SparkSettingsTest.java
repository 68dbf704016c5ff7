package kindling.jupyter.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparkSettingsTest {
  @TempDir Path folder;

  private Map<String, String> read(String text) throws IOException {
    Files.writeString(folder.resolve("spark-defaults.conf"), text);
    return SparkSettings.fromEnvironment(Map.of("SPARK_CONF_DIR", folder.toString()));
  }

  @Test
  void readsAFileAsWindowsSavesIt() throws IOException {
    assertThat(
            read(
                "\uFEFFspark.app.name  été#1 \r\n# note\r\nspark.executor.extraJavaOptions=\"-Da=b c\"\r\n"))
        .isEqualTo(
            Map.of("spark.app.name", "été#1", "spark.executor.extraJavaOptions", "\"-Da=b c\""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"/data  # the fast disk", "\"/data\"", "'/data'"})
  void refusesWhatWouldSilentlyBecomePartOfAValue(String value) {
    assertThatThrownBy(() -> read("spark.local.dir " + value))
        .hasMessageContaining("gives spark.local.dir a comment or quotation marks");
  }
}
