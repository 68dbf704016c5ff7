package kindling.frames;

import static kindling.frames.Checks.*;
import static kindling.frames.Frames.*;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import kindling.frames.EdgeValues.Sample;
import kindling.frames.embed.Embedding;
import kindling.frames.embed.FrameCollected;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.TaskContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.Table;

/** Sends {@link EdgeValues} down every path. Subclasses choose where the tasks run. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class EveryPath {
  SparkSession spark;
  private Dataset<Row> edges;
  private List<Object> expected;

  abstract SparkSession open();

  @BeforeAll
  void makeEdges() {
    spark = open();
    edges = EdgeValues.of(spark, EdgeValues.ALL);
    expected = rows(edges);
  }

  @AfterEach
  void noArrowMemoryIsLeft() {
    assertThat(ArrowUtils.rootAllocator().getAllocatedMemory()).isZero();
  }

  @Test
  void toFrameKeepsValuesOrderAndSchema() {
    Frame frame = toFrame(edges);
    assertThat(rows(frame)).isEqualTo(expected);
    assertThat(frame.schema()).isEqualTo(edges.schema());
  }

  @Test
  void toFrameReadsAParquetScan(@TempDir Path folder) {
    String path = folder.resolve("edges").toString();
    edges.drop("nothing", "json").write().parquet(path);
    Dataset<Row> scan = spark.read().parquet(path);
    assertThat(scan.queryExecution().executedPlan().toString()).contains("Batched: true");
    assertThat(rows(toFrame(scan))).isEqualTo(rows(scan));
  }

  @Test
  void toFrameReadsACache() {
    Dataset<Row> all = edges.drop("nothing");
    List<Object> before = rows(all);
    List<Object> known = rows(all.drop("json"));
    try (var scope = cacheScope(all)) {
      assertThat(rows(toFrame(scope.dataset()))).isEqualTo(before);
      assertThat(rows(toFrame(scope.dataset().drop("json")))).isEqualTo(known);
    }
  }

  @Test
  void eachEncodingOfTheCacheIsReadAsSparkReadsIt() {
    List<String> columns = new ArrayList<>();
    // Runs, a dictionary, small steps with jumps, and nothing that compresses.
    for (String value :
        List.of("id div 500", "xxhash64(id % 7)", "-id * 3 + id div 99 * 1000", "xxhash64(id)")) {
      for (String form :
          List.of("%s", "hash(0) + int(%s %% 99999)", "string(%s)", "decimal(%s %% 99999)")) {
        String column = form.formatted("(" + value + ")");
        columns.add(column);
        columns.add("if(id % 11 < 2 or id > 12000, null, " + column + ")");
      }
    }
    Dataset<Row> data = spark.range(0, 24_000, 1, 2).selectExpr(columns.toArray(String[]::new));
    data =
        data.toDF(IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).toArray(String[]::new));
    List<Object> before = rows(data);
    try (var scope = cacheScope(data)) {
      assertThat(rows(toFrame(scope.dataset()))).isEqualTo(before);
    }
  }

  @Test
  void backToSpark() {
    Dataset<Row> back = toSpark(toFrame(edges));
    assertThat(back.schema()).isEqualTo(edges.schema());
    assertThat(rows(back)).isEqualTo(expected);
  }

  @Test
  void backToSparkFromSparksOwnRows() {
    assertThat(rows(toSpark(edges.schema(), edges.collectAsList().toArray(new Row[0]))))
        .isEqualTo(expected);
  }

  @Test
  void carriedThroughFilterSortAndJoin() {
    Frame frame = toFrame(edges);
    Frame ids = frame.selectColumns("id");
    Frame moved = ids.merge(frame.sortOn("-id"), "id");
    Frame halves = moved.where(moved.intColumn("id").isLessThan(2)).append(moved.dropRange(2));
    assertThat(rows(toSpark(halves))).isEqualTo(expected);
  }

  @Test
  void rowUdfs() {
    assertUnchanged(EdgeValues.ALL, type -> udf(type, (Object value) -> value));
  }

  @Test
  void vectorUdfsOnTablesawColumns() {
    assertUnchanged(
        EdgeValues.TYPED,
        type -> vectorUdf(type, (tech.tablesaw.columns.Column<?> column) -> column));
  }

  @Test
  void vectorUdfsOnObjectColumns() {
    assertUnchanged(
        EdgeValues.ALL, type -> vectorUdf(type, (ObjectColumn<?> column) -> column.copy()));
  }

  @Test
  void vectorUdfOnAStruct() {
    Udf<Frame> same = vectorUdf(edges.schema(), (Frame frame) -> frame);
    assertThat(rows(edges.select(same.apply(struct("*")).as("s")).select("s.*")))
        .isEqualTo(expected);
  }

  @Test
  void carriedPastAVectorUdf() {
    Column next = vectorUdf("int", (IntColumn id) -> id.add(1)).apply("id");
    assertThat(rows(edges.where(next.gt(0)))).isEqualTo(expected);
  }

  @Test
  void aggregateUdfs() {
    Column[] lists =
        Arrays.stream(edges.schema().fields())
            .map(
                field ->
                    aggregateUdf(
                            DataTypes.createArrayType(field.dataType()),
                            (ObjectColumn<?> all) -> all.asList())
                        .apply(field.name())
                        .getItem(0))
            .toArray(Column[]::new);
    Dataset<Row> groups = edges.groupBy(col("id").plus(1).as("key")).agg(lit(0).as("zero"), lists);
    assertSameRows(rows(groups.drop("key", "zero")), expected);
  }

  @Test
  void groupedFunction() {
    assertSameRows(
        rows(applyInFrames(edges.groupBy(col("id").mod(3)), g -> g.sortOn("-id"), edges.schema())),
        expected);
  }

  @Test
  void groupedFunctionThatRebuildsItsTable() {
    assertSameRows(
        rows(applyInFrames(edges.groupBy(), g -> Table.create(g.columns()), edges.schema())),
        expected);
  }

  @Test
  void everyOrderedTypeAsAKey() {
    Dataset<Row> keys = edges.drop("lookup", "json", "real", "single", "ratios");
    Column[] all = Arrays.stream(keys.columns()).map(name -> col(name)).toArray(Column[]::new);
    StructType schema = keys.schema();
    assertSameRows(
        applyInFrames(keys.union(keys).groupBy(all), (key, g) -> Frame.of(schema, key), schema),
        keys);
  }

  @Test
  void cogroupedFunction() {
    Dataset<Row> both =
        applyInFrames(
            edges.where("id < 3").groupBy("flag"),
            edges.where("id >= 3").groupBy("flag"),
            (left, right) -> left.append(right),
            edges.schema());
    assertSameRows(rows(both), expected);
  }

  @Test
  void batchFunction() {
    assertThat(rows(mapInFrames(edges, Frame::copy, edges.schema()))).isEqualTo(expected);
  }

  @Test
  void withoutGeneratedStages() {
    Sessions.with(
        "spark.sql.codegen.wholeStage",
        "false",
        () ->
            assertThat(
                    rows(
                        toFrame(
                            mapInFrames(edges, frame -> frame, edges.schema()).where("id >= 0"))))
                .isEqualTo(expected));
  }

  @Test
  void arrowFile(@TempDir Path folder) {
    toFrame(edges).writeArrow(folder.resolve("edges.arrow"));
    Frame read = Frame.readArrow(folder.resolve("edges.arrow"));
    assertThat(read.schema()).isEqualTo(edges.schema());
    assertThat(rows(toSpark(read))).isEqualTo(expected);
  }

  @Test
  void arrowVectors() {
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot root = toFrame(edges).toArrow(allocator)) {
      assertThat(rows(Frame.fromArrow(root))).isEqualTo(expected);
    }
  }

  @Test
  void noRowsKeepNamesAndTypes() {
    for (Dataset<Row> empty : List.of(edges.where("id < 0"), edges.limit(0))) {
      Frame frame = toFrame(empty);
      assertThat(frame.rowCount()).isZero();
      assertThat(frame.schema()).isEqualTo(edges.schema());
      assertThat(toSpark(frame).count()).isZero();
    }
  }

  @Test
  void aRetriedTaskAddsNoRows() {
    Udf<Long> failsOnce =
        udf(
            "long",
            (Long id) -> {
              if (id == 25_000 && TaskContext.get().attemptNumber() == 0) {
                throw new IOException("flaky");
              }
              return id;
            });
    Frame frame = toFrame(spark.range(0, 60_000, 1, 2).select(failsOnce.apply("id").as("id")));
    assertThat(frame.longColumn("id").asLongArray())
        .isEqualTo(LongStream.range(0, 60_000).toArray());
  }

  @Test
  void limitAndOffsetKeepOrder() {
    Dataset<Long> ids = spark.range(0, 1000, 1, 10);
    assertThat(values(toFrame(ids.offset(98).limit(4)), "id"))
        .containsExactly(98L, 99L, 100L, 101L);
    assertThat(values(toFrame(ids.orderBy(col("id").desc()).offset(998)), "id"))
        .containsExactly(1L, 0L);
    assertThat(values(toFrame(ids.orderBy(col("id").desc()).limit(2)), "id"))
        .containsExactly(999L, 998L);
  }

  @Test
  void tooManyRowsStopEarlyAndTheSessionLives() {
    Sessions.with(
        "spark.kindling.maxFrameSize",
        "1m",
        () -> {
          for (int partitions : new int[] {2, 1000}) {
            refusal(
                    () ->
                        toFrame(
                            spark.range(0, partitions == 2 ? 1L << 50 : 20_000_000, 1, partitions)))
                .hasMessageMatching(
                    "toFrame stopped: the rows take (at least 1\\.\\d MB, and the limit is|more than the limit of) 1.0 MB.*")
                .hasMessageContaining("applyInFrames");
          }
          assertThat(toFrame(spark.range(3)).rowCount()).isEqualTo(3);
        });
  }

  @Test
  void collectingIsReportedToListeners() throws InterruptedException {
    BlockingQueue<FrameCollected> events = new LinkedBlockingQueue<>();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onOtherEvent(SparkListenerEvent event) {
            if (event instanceof FrameCollected collected && collected.rows() == 4321) {
              events.add(collected);
            }
          }
        };
    spark.sparkContext().addSparkListener(listener);
    toFrame(spark.range(4321));
    FrameCollected event = events.poll(1, TimeUnit.MINUTES);
    spark.sparkContext().removeSparkListener(listener);
    assertThat(event.bytes()).isEqualTo(4321 * 8);
  }

  @Test
  void aFunctionMayCaptureAPortableTable() {
    Object lookup = Embedding.portable(Frame.of("id int, name string", row(1, "")));
    StructType schema = StructType.fromDDL("id int, name string");
    assertRows(
        mapInFrames(edges.select("id"), batch -> batch.merge((Frame) lookup, "id"), schema),
        row(1, ""));
  }

  @Test
  void aFailureKeepsItsCause() {
    Dataset<Row> failing =
        applyInFrames(
            edges.where("id = 3").groupBy("id"),
            g -> g.rows(1 / (g.rowCount() - 1)),
            edges.schema());
    refusal(() -> toFrame(failing))
        .hasMessage(
            "The function of applyInFrames failed on the group id = 3: ArithmeticException: / by zero")
        .hasCauseInstanceOf(ArithmeticException.class);
  }

  @Test
  void aLargeParquetScanKeepsValuesAndOrder(@TempDir Path folder) {
    spark
        .range(0, 1_200_000, 1, 3)
        .selectExpr(
            "xxhash64(id) noise",
            "if(id % 5 < 2, null, int(id % 9)) few",
            "if(id % 7 = 0, null, string(id % 3)) text",
            "id % 2 part")
        .write()
        .mode("overwrite")
        .partitionBy("part")
        .parquet(folder.toString());
    Dataset<Row> scan = spark.read().parquet(folder.toString()).withColumnRenamed("few", "renamed");
    Frame[] frame = new Frame[1];
    // Under a local master, files this large are counted first and then read straight into the
    // frame.
    assertThat(jobsDuring(spark, () -> frame[0] = toFrame(scan)))
        .isEqualTo(spark.sparkContext().isLocal() ? 2 : 1);
    Column digest =
        expr("bit_xor(xxhash64(position, noise, ifnull(renamed, -1), ifnull(text, '-'), part))");
    Function<Dataset<Row>, List<Object>> summary =
        rows ->
            values(
                rows.coalesce(1)
                    .withColumn("position", expr("monotonically_increasing_id()"))
                    .agg(digest));
    List<Object> expected = summary.apply(scan);
    assertThat(summary.apply(toSpark(frame[0]))).isEqualTo(expected);
    // A table with more columns than this is read in strips.
    Sessions.with(
        "spark.sql.codegen.maxFields",
        "3",
        () ->
            assertThat(jobsDuring(spark, () -> frame[0] = toFrame(scan)))
                .isEqualTo(spark.sparkContext().isLocal() ? 3 : 1));
    assertThat(summary.apply(toSpark(frame[0]))).isEqualTo(expected);
    Sessions.with(
        "spark.kindling.maxFrameSize",
        "1m",
        () -> refusal(() -> toFrame(scan)).hasMessageMatching("(?s).*the limit (is|of) 1.0 MB.*"));
  }

  @Test
  void aLimitAfterASortAndAVectorUdfTakesTheTopRows() {
    Udf<DoubleColumn> negated = vectorUdf("long", (LongColumn v) -> v.multiply(-1));
    Dataset<Long> ids = spark.range(0, 100, 1, 4);
    for (Dataset<Row> top :
        List.of(
            ids.orderBy(col("id").desc()).select(negated.apply("id")).limit(2),
            ids.orderBy(negated.apply("id")).select(col("id").multiply(-1)).limit(2))) {
      Dataset<Row> total = top.toDF("v").agg(expr("sum(v)"));
      assertThat(total.queryExecution().executedPlan().toString())
          .contains("TakeOrderedAndProject");
      assertRows(total, row(-197L));
    }
  }

  @Test
  void aLargeTableGoesToSparkInOrder() {
    long[] ids = LongStream.range(0, 5_000_000).toArray();
    assertThat(
            Arrays.mismatch(
                toFrame(toSpark(Table.create(LongColumn.create("id", ids))))
                    .longColumn(0)
                    .asLongArray(),
                ids))
        .isEqualTo(-1);
  }

  private void assertUnchanged(List<Sample> samples, Function<DataType, Udf<?>> identity) {
    Column[] plain = samples.stream().map(sample -> col(sample.name())).toArray(Column[]::new);
    Column[] called =
        samples.stream()
            .map(
                sample ->
                    identity
                        .apply(edges.schema().apply(sample.name()).dataType())
                        .apply(sample.name()))
            .toArray(Column[]::new);
    assertThat(rows(edges.select(called))).isEqualTo(rows(edges.select(plain)));
  }
}
