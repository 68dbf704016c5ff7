package kindling.frames;

import static kindling.frames.Checks.*;
import static kindling.frames.Frames.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static tech.tablesaw.aggregate.AggregateFunctions.*;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kindling.frames.embed.Embedding;
import kindling.frames.spark.Schemas;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.joining.JoinType;

/**
 * Exchanges Arrow files with pyarrow, and compares Frame's verbs with what pandas makes of the same
 * data.
 */
class PandasTest {
  @TempDir static Path folder;

  private static Frame edges;
  private static Frame left;
  private static Frame right;

  @BeforeAll
  static void runPython() throws Exception {
    String python = System.getProperty("kindling.python");
    assertThat(python)
        .as("the property kindling.python, a Python with pandas and pyarrow")
        .isNotBlank();
    edges = toFrame(EdgeValues.of(Sessions.local(), EdgeValues.ALL).drop("far_day", "day"));
    edges.writeArrow(folder.resolve("edges.arrow"));
    left = random(1, 3000, 0, "v");
    right = random(2, 12, 3, "w");
    left.writeArrow(folder.resolve("left.arrow"));
    right.writeArrow(folder.resolve("right.arrow"));
    Processes.run(
        folder,
        List.of(
            python, Path.of(PandasTest.class.getResource("pandas_peer.py").toURI()).toString()));
  }

  static Stream<Arguments> verbs() {
    Map<String, Supplier<Frame>> verbs = new LinkedHashMap<>();
    verbs.put("inner", () -> left.merge(right, "k"));
    verbs.put("left", () -> left.merge(right, JoinType.LEFT_OUTER, "k"));
    verbs.put("right", () -> left.merge(right, JoinType.RIGHT_OUTER, "k"));
    verbs.put("outer", () -> left.merge(right, JoinType.FULL_OUTER, "k", "n"));
    verbs.put(
        "assign",
        () ->
            left.assign("v", left.doubleColumn("v").add(1))
                .assign("twice", left.doubleColumn("v").multiply(2))
                .head(7));
    verbs.put("describe", () -> left.describe());
    verbs.put("describe_few", () -> left.head(4).describe());
    verbs.put("describe_text", () -> left.selectColumns("k").describe());
    verbs.put("value_counts", () -> left.valueCounts("k"));
    verbs.put("sort", () -> left.sortOn("k", "-v"));
    verbs.put(
        "group",
        () ->
            left.summarize(
                    "v",
                    count,
                    sum,
                    mean,
                    stdDev,
                    min,
                    quartile1,
                    median,
                    quartile3,
                    max,
                    first,
                    last,
                    countUnique)
                .by("k", "n"));
    verbs.put(
        "group_few",
        () ->
            right
                .summarize(
                    "w",
                    count,
                    sum,
                    mean,
                    stdDev,
                    min,
                    quartile1,
                    median,
                    quartile3,
                    max,
                    first,
                    last,
                    countUnique)
                .by("k", "n"));
    verbs.put("dropna", () -> left.dropMissing());
    verbs.put("fillna", () -> left.fillMissing("v", 0));
    verbs.put("drop_duplicates", () -> left.selectColumns("k", "n").dropDuplicateRows());
    return verbs.entrySet().stream().map(verb -> Arguments.of(verb.getKey(), verb.getValue()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("verbs")
  void agreesWithPandas(String name, Supplier<Frame> verb) {
    Frame ours = verb.get();
    Frame theirs = read("pandas_" + name);
    assertThat(ours.rowCount()).isPositive().isEqualTo(theirs.rowCount());
    assertThat(ours.columnCount()).isEqualTo(theirs.columnCount());
    if (!name.startsWith("group")) {
      assertThat(ours.columnNames()).isEqualTo(theirs.columnNames());
    }
    for (int row = 0; row < ours.rowCount(); row++) {
      for (int column = 0; column < ours.columnCount(); column++) {
        Object actual = Embedding.cell(ours, row, column);
        Object expected = Embedding.cell(theirs, row, column);
        if (actual instanceof Number number && expected instanceof Number other) {
          assertThat(number.doubleValue()).isCloseTo(other.doubleValue(), within(1e-9));
        } else {
          assertThat(actual).as("row %d, column %d", row, column).isEqualTo(expected);
        }
      }
    }
  }

  /** The script itself asserts what pyarrow reads from the file. */
  @Test
  void whatPyarrowRewritesIsUnchanged() {
    for (String name : List.of("edges_lz4", "edges_zstd", "edges_stream")) {
      assertThat(read(name).schema()).isEqualTo(edges.schema());
      assertThat(rows(read(name))).isEqualTo(rows(edges));
    }
  }

  @Test
  void readsTypesThatSparkNeverWrites() {
    Frame foreign = read("foreign");
    assertThat(Schemas.types(foreign.schema()).stream().map(DataType::simpleString))
        .containsExactly(
            "string",
            "string",
            "string",
            "smallint",
            "bigint",
            "decimal(20,0)",
            "float",
            "timestamp_ntz",
            "timestamp",
            "date",
            "time(6)",
            "interval day to second",
            "array<string>",
            "array<int>",
            "map<string,smallint>",
            "struct<at:timestamp_ntz>",
            "binary");
    LocalDateTime second = LocalDateTime.of(1970, 1, 1, 0, 0, 1);
    assertRows(
        foreign,
        row(
            "red",
            "",
            "view",
            (short) 255,
            4294967295L,
            new BigDecimal("18446744073709551615"),
            1.5f,
            LocalDateTime.parse("1969-12-31T23:59:59.999999"),
            Instant.ofEpochSecond(1),
            LocalDate.of(1970, 1, 2),
            LocalTime.of(0, 0, 1),
            Duration.ofMillis(1),
            Arrays.asList("a", null),
            List.of(1, 2),
            Map.of("k", (short) 200),
            row(second),
            new byte[] {1, 2}),
        row(new Object[17]));
  }

  @Test
  void anEmptyTimeZoneIsNone() {
    var field = Field.nullable("at", new ArrowType.Timestamp(TimeUnit.MICROSECOND, ""));
    try (var allocator = new RootAllocator();
        var root = VectorSchemaRoot.create(new Schema(List.of(field)), allocator)) {
      assertThat(Frame.fromArrow(root).schema().toDDL()).isEqualTo("at TIMESTAMP_NTZ");
    }
  }

  @Test
  void aColumnThatPyarrowRetypedIsReadAsItsNewType() {
    assertThat(read("retyped").schema().toDDL()).isEqualTo("n STRING");
  }

  @Test
  void narrowDecimalsAreRefusedNotMisread() {
    refusal(() -> read("narrow")).hasMessageContainingAll("narrow.arrow", "128-bit");
  }

  @Test
  void aTimeInsideAStructSurvivesAFile() {
    Frame times = toFrame(Sessions.local().sql("select named_struct('t', time'08:00:00') s"));
    times.writeArrow(folder.resolve("times.arrow"));
    assertRows(read("times"), row(row(LocalTime.of(8, 0))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"nanos", "nanos of day"})
  void nanosecondsAreRefusedNotCut(String file) {
    refusal(() -> read(file)).hasMessageContainingAll("The Arrow column at", "00:00:00.000000001");
  }

  private static Frame read(String name) {
    return Frame.readArrow(folder.resolve(name + ".arrow"));
  }

  private static Frame random(long seed, int rows, int firstKey, String value) {
    Random random = new Random(seed);
    return Frame.of(
        "k string, n long, " + value + " double",
        Stream.generate(
                () ->
                    row(
                        random.nextInt(9) == 0 ? null : "k" + (firstKey + random.nextInt(6)),
                        random.nextInt(3),
                        random.nextInt(5) == 0 ? null : random.nextInt(1000) / 8.0))
            .limit(rows)
            .toArray(Row[]::new));
  }
}
