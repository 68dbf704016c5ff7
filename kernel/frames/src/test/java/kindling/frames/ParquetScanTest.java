package kindling.frames;

import static kindling.frames.Checks.*;
import static kindling.frames.Frames.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.apache.spark.SparkException;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A large Parquet file gives the rows of Spark's reader. One job means that it was not used. */
class ParquetScanTest {
  @TempDir static Path folder;

  private final SparkSession spark = Sessions.local();

  @BeforeAll
  static void writeFiles() throws Exception {
    Path script = Path.of(ParquetScanTest.class.getResource("parquet_peer.py").toURI());
    Processes.run(folder, List.of(System.getProperty("kindling.python"), script.toString()));
  }

  @ParameterizedTest
  @CsvSource({
    "usual, true",
    "plain, true",
    "required, true",
    "full dictionary, true",
    "version 2, true",
    "delta, false",
    "millis, false",
    "decimals as bytes, false"
  })
  void readsWhatPyarrowWrote(String file, boolean directly) {
    assertReads(read(file), directly);
  }

  @Test
  void columnsMayBeReorderedRepeatedWidenedOrAbsent() {
    assertReads(read("plain").selectExpr("c33 as text", "c3"), true);
    assertReads(read("plain").selectExpr("c3", "c3 as twin"), false);
    String path = folder.resolve("plain").toString();
    assertReads(spark.read().schema("c3 long").parquet(path), false);
    assertReads(spark.read().schema("c3 int, absent int").parquet(path), false);
  }

  @ParameterizedTest
  @CsvSource({
    "INT96, 1930-01-01, 1930-01-01, true",
    "INT96, 1000-01-01, 1930-01-01, false",
    "TIMESTAMP_MICROS, 1880-01-01, 1930-01-01, false",
    "TIMESTAMP_MICROS, 1930-01-01, 1000-01-01, false"
  })
  void oldCalendarsAreLeftToSpark(String stored, String time, String day, boolean directly) {
    Dataset<Row> times =
        spark
            .range(0, 900, 1, 2)
            .selectExpr(
                "timestampadd(microsecond, id * 999999937, timestamp'%s') t".formatted(time),
                "date'%s' + int(id) d".formatted(day),
                "nullif(id % 3, 0) = 1 flag",
                "repeat(string(id), 4000) padding");
    var writer = times.write().mode("overwrite").option("compression", "none");
    String prefix = "spark.sql.parquet.";
    Runnable write = () -> writer.parquet(folder.resolve("times").toString());
    Runnable inOldCalendar =
        () ->
            Sessions.with(
                prefix + "int96RebaseModeInWrite",
                "LEGACY",
                () -> Sessions.with(prefix + "datetimeRebaseModeInWrite", "LEGACY", write));
    Sessions.with(prefix + "outputTimestampType", stored, inOldCalendar);
    assertReads(read("times"), directly);
  }

  @Test
  void theRowsAndBytesThatItReadsAreReported() throws Exception {
    AtomicLong rows = new AtomicLong();
    AtomicLong bytes = new AtomicLong();
    Dataset<Row> scan = read("plain").select("c10");
    long stored = storedBytes("plain", 10);
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd end) {
            rows.addAndGet(end.taskMetrics().inputMetrics().recordsRead());
            bytes.addAndGet(end.taskMetrics().inputMetrics().bytesRead());
          }
        };
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark.sparkContext().addSparkListener(listener);
    assertThat(jobsDuring(spark, () -> toFrame(scan))).isOne();
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark.sparkContext().removeSparkListener(listener);
    assertThat(rows).hasValue(12_001);
    assertThat(bytes).hasValue(stored);
  }

  @ParameterizedTest
  @ValueSource(strings = {"page too short", "empty dictionary"})
  void aDamagedFileGivesSparksError(String file) {
    assertThatThrownBy(() -> toFrame(read(file))).isInstanceOf(SparkException.class);
  }

  @Test
  void theSizeLimitDoesNotGuessAtText() {
    Sessions.with("spark.kindling.maxFrameSize", "200k", () -> assertReads(read("skewed"), true));
  }

  @Test
  void theSizeLimitCountsRepeatedText() {
    Sessions.with(
        "spark.kindling.maxFrameSize",
        "20k",
        () -> refusal(() -> toFrame(read("usual").select("c33"))).hasMessageContaining("stopped"));
  }

  private static long storedBytes(String file, int column) throws IOException {
    try (var reader = ParquetFileReader.open(new LocalInputFile(folder.resolve(file)))) {
      return reader.getRowGroups().stream()
          .mapToLong(group -> group.getColumns().get(column).getTotalSize())
          .sum();
    }
  }

  private Dataset<Row> read(String file) {
    return spark.read().parquet(folder.resolve(file).toString()).drop("padding");
  }

  private void assertReads(Dataset<Row> scan, boolean directly) {
    Frame[] frame = new Frame[1];
    assertThat(jobsDuring(spark, () -> frame[0] = toFrame(scan)) == 1).isEqualTo(directly);
    assertThat(rows(frame[0])).isEqualTo(rows(scan));
  }
}
