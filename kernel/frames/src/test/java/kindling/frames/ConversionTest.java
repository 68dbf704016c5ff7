package kindling.frames;

import static kindling.frames.Checks.*;
import static kindling.frames.Frames.*;
import static org.apache.spark.sql.functions.*;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kindling.frames.table.ObjectColumnType;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.util.ArrowUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.DateColumn;
import tech.tablesaw.api.DateTimeColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.FloatColumn;
import tech.tablesaw.api.InstantColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.ShortColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.api.TimeColumn;

class ConversionTest {
  private final SparkSession spark = Sessions.local();

  private static final CountDownLatch RUNNING = new CountDownLatch(1);
  private static final CountDownLatch ENDED = new CountDownLatch(1);

  @Test
  void theSparkTypePicksTheClass() {
    Frame frame = toFrame(EdgeValues.of(spark, EdgeValues.TYPED).where("id = 7"));
    assertThat(frame.columns())
        .hasExactlyElementsOfTypes(
            IntColumn.class,
            BooleanColumn.class,
            ShortColumn.class,
            ShortColumn.class,
            IntColumn.class,
            LongColumn.class,
            FloatColumn.class,
            DoubleColumn.class,
            StringColumn.class,
            StringColumn.class,
            DateColumn.class,
            InstantColumn.class,
            DateTimeColumn.class,
            TimeColumn.class);
  }

  @Test
  void tablesawReadsTheSameValues() {
    Dataset<Row> typed =
        EdgeValues.of(spark, EdgeValues.TYPED).drop("tiny", "single", "real", "text", "folded");
    Frame frame = toFrame(typed);
    List<Row> rows = typed.collectAsList();
    for (int column = 0; column < frame.columnCount(); column++) {
      int index = column;
      assertThat(new ArrayList<Object>(frame.column(column).asList()))
          .isEqualTo(Lists.transform(rows, row -> row.get(index)));
    }
  }

  @Test
  void blankAndNaNReadAsMissing() {
    Frame frame =
        toFrame(toSpark("s string, v double", row("", Double.NaN), row(null, null), row("NA", 1)));
    assertThat(frame.stringColumn("s").isMissing()).containsExactly(0, 1);
    assertThat(frame.doubleColumn("v").isMissing()).containsExactly(0, 1);
  }

  @Test
  void aColumnThatWouldBeMisreadIsRefusedByName() {
    Frame frame = toFrame(EdgeValues.of(spark, EdgeValues.MISREAD));
    for (EdgeValues.Sample sample : EdgeValues.MISREAD) {
      String name = sample.name();
      refusal(() -> frame.column(name))
          .hasMessageContainingAll("objectColumn(\"" + name + "\")", "col(\"" + name + "\")");
    }
    refusal(() -> frame.longColumn("min_big")).hasMessageContaining("-9223372036854775808");
    refusal(() -> frame.numberColumn("min_medium")).hasMessageContaining(".cast(\"long\")");
    refusal(frame::instantColumns).hasMessageContaining("fine_instant");
    refusal(frame::numericColumns).hasMessageContaining("min_small");
    assertThat(frame.types())
        .isEqualTo(frame.emptyCopy().types())
        .doesNotContain(ObjectColumnType.INSTANCE);
    assertThat(frame.dropRows(0).longColumn("min_big").getLong(0)).isOne();
    assertThat(frame.print()).contains("2020-01-01T00:00:00.123456Z");
  }

  @Test
  void everyTypeCanBeSummarisedAndWritten() {
    Frame frame = toFrame(EdgeValues.of(spark, EdgeValues.ALL));
    for (Frame rows : List.of(frame, frame.last(1), frame.emptyCopy())) {
      assertThat(rows.summary().columnCount()).isEqualTo(frame.columnCount() + 1);
      assertThat(rows.describe().columnNames()).contains("money", "min_big");
      assertThat(rows.structure().rowCount()).isEqualTo(frame.columnCount());
      assertThat(rows.missingValueCounts().columnCount()).isEqualTo(frame.columnCount());
      assertThat(rows(rows.copy().append(rows).dropDuplicateRows())).isEqualTo(rows(rows));
    }
    assertThat(frame.write().toString("csv"))
        .contains("2020-01-01T00:00:00.123456Z", "-9223372036854775808", "1.10");
  }

  @Test
  void aFunctionSeesTheSameInstantsInEveryTimeZone() {
    Instant instant = Instant.parse("2015-11-01T08:30:00Z");
    var seen =
        vectorUdf("string", (InstantColumn c) -> StringColumn.create("s", c.get(0).toString()));
    for (String zone : List.of("America/Los_Angeles", "America/New_York")) {
      Sessions.with(
          "spark.sql.session.timeZone",
          zone,
          () ->
              assertRows(
                  toSpark("at timestamp", row(instant)).select(seen.apply("at")),
                  row(instant.toString())));
    }
  }

  @Test
  void aScanThatSkipsACorruptFileIsStillWhole(@TempDir Path folder) throws IOException {
    spark
        .range(0, 1_200_000, 1, 2)
        .selectExpr("xxhash64(id) v")
        .write()
        .mode("overwrite")
        .parquet(folder.toString());
    try (Stream<Path> files = Files.list(folder);
        var file =
            FileChannel.open(
                files.filter(f -> f.toString().endsWith(".parquet")).findAny().orElseThrow(),
                StandardOpenOption.WRITE)) {
      // The footer still promises the rows that these bytes held.
      file.write(ByteBuffer.allocate(1 << 20), 1 << 20);
    }
    Dataset<Row> scan = spark.read().option("ignoreCorruptFiles", true).parquet(folder.toString());
    assertThat(toFrame(scan).rowCount())
        .isLessThan(1_200_000)
        .isEqualTo(scan.where("v != 0").count());
  }

  @Test
  void namesThatDifferOnlyByCaseAreRefusedBeforeAnyJob() {
    for (String second : List.of("x", "X", " x")) {
      Dataset<Row> twins = spark.range(1).select(col("id").as("x"), col("id").as(second));
      assertThat(
              jobsDuring(
                  spark, () -> refusal(() -> toFrame(twins)).hasMessageContaining("Rename one")))
          .isZero();
    }
  }

  @Test
  void oddNamesAndMetadataSurvive() {
    Metadata comment = Metadata.fromJson("{\"comment\": \"kept\"}");
    Dataset<Row> odd =
        spark
            .range(1)
            .select(col("id").as(" a.b "), col("id").as("", comment), col("id").as("`é`"));
    assertThat(toSpark(toFrame(odd).copy()).schema()).isEqualTo(odd.schema());
  }

  @Test
  void bytesThatAreNotUtf8AreCarriedUnchanged() {
    Dataset<Row> back = toSpark(toFrame(spark.sql("select cast(x'ff41' as string) s")).sortOn("s"));
    assertThat(values(back.select(hex(col("s"))))).containsExactly("FF41");
  }

  @Test
  void aPlainTableGoesToSparkAsItWasThen() {
    Table table =
        Table.create(
            StringColumn.create("s", "a", ""),
            DoubleColumn.create("v", 1.0, Double.NaN),
            ObjectColumn.create("money", List.of(new BigDecimal("1.5"), new BigDecimal("20.25"))));
    Dataset<Row> dataset = toSpark(table);
    table.doubleColumn("v").set(0, 9.0);
    assertThat(dataset.schema().toDDL()).isEqualTo("s STRING,v DOUBLE,money DECIMAL(4,2)");
    assertRows(
        dataset, row("a", 1.0, new BigDecimal("1.50")), row(null, null, new BigDecimal("20.25")));
  }

  @Test
  void changingACollectedFrameLeavesItsDatasetAlone() {
    Dataset<Row> dataset = toSpark(Frame.of("id long", row(1)));
    toFrame(dataset).longColumn("id").set(0, 2L);
    assertRows(dataset, row(1L));
  }

  @Test
  void aSchemaIsMatchedByPositionButNeverSwapsColumns() {
    Frame frame = Frame.of("day date, cost decimal(4,2)", row(LocalDate.EPOCH, 1.5));
    assertRows(toSpark(frame, "d date, c double"), row(LocalDate.EPOCH, 1.5));
    refusal(() -> toSpark(frame, "cost decimal(4,2), day date"))
        .hasMessageContaining("The column cost is number 2 in the table");
    refusal(() -> toSpark(frame, "a decimal(4,2), b date"))
        .hasMessageContainingAll("column a", "1970-01-01");
    refusal(() -> toSpark(frame, "day date")).hasMessageContaining("[day, cost]");
  }

  @Test
  void literalRowsAreChecked() {
    refusal(() -> toSpark("a int, b int", row(1, 2), row(3)))
        .hasMessageContainingAll("Row 2", "1 value for 2 fields");
    refusal(() -> toSpark("a int", row("x"))).hasMessageContainingAll("column a", "\"x\"");
  }

  @Test
  void aSmallFrameIsBroadcastInAJoin() {
    Dataset<Row> joined = spark.range(100_000_000).join(toSpark(Frame.of("id long", row(1))), "id");
    assertThat(joined.queryExecution().executedPlan().toString()).contains("BroadcastHashJoin");
  }

  @Test
  void aLimitComputesOnlyItsRows() {
    var failsLater = udf("long", (Long id) -> 100 / (20 - id));
    assertThat(
            toFrame(spark.range(0, 1000, 1, 2).select(failsLater.apply("id")).limit(20)).rowCount())
        .isEqualTo(20);
  }

  @Test
  void collectsCommandsTypedDatasetsAndWideRows() {
    assertThat(values(toFrame(spark.sql("show databases")), "namespace"))
        .containsExactly("default");
    assertThat(values(toFrame(spark.createDataset(List.of("a"), Encoders.STRING())), "value"))
        .containsExactly("a");
    Dataset<Row> wide =
        spark
            .range(3)
            .selectExpr(IntStream.range(0, 300).mapToObj(i -> "id + " + i).toArray(String[]::new));
    assertThat(rows(toSpark(toFrame(wide)))).isEqualTo(rows(wide));
  }

  @Test
  void observedMetricsStillArrive() throws InterruptedException {
    var observation = new org.apache.spark.sql.Observation("seen");
    toFrame(spark.range(7).observe(observation, count(lit(1)).as("n")));
    assertThat(observation.getAsJava()).containsEntry("n", 7L);
  }

  @Test
  void anInterruptStopsTheTasks() throws InterruptedException {
    var endless =
        vectorUdf(
            "long",
            () -> (AutoCloseable) ENDED::countDown,
            (AutoCloseable unused, LongColumn v) -> {
              RUNNING.countDown();
              return v;
            });
    Dataset<Long> nothing = spark.range(1L << 60).where(endless.apply("id").lt(0));
    BlockingQueue<Throwable> thrown = new LinkedBlockingQueue<>();
    Thread cell = new Thread(() -> toFrame(nothing));
    cell.setUncaughtExceptionHandler((thread, e) -> thrown.add(e));
    cell.start();
    assertThat(RUNNING.await(1, TimeUnit.MINUTES)).isTrue();
    cell.interrupt();
    assertThat(ENDED.await(1, TimeUnit.MINUTES)).isTrue();
    assertThat(thrown.poll(1, TimeUnit.MINUTES)).isInstanceOf(InterruptedException.class);
    assertThat(ArrowUtils.rootAllocator().getAllocatedMemory()).isZero();
  }
}
