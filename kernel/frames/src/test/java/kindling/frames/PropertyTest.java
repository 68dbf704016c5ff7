package kindling.frames;

import static kindling.frames.Checks.*;
import static kindling.frames.Frames.*;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static tech.tablesaw.aggregate.AggregateFunctions.*;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.joining.JoinType;

/**
 * Seeded random data against Spark's built-ins, on both sides of each size at which Tablesaw
 * changes its ways.
 */
class PropertyTest {
  private static final String SCHEMA =
      "id int, s string, n long, v double, at timestamp, tags array<string>";

  private final SparkSession spark = Sessions.local();

  /** The seed, the distinct keys and the rows for each. */
  static Stream<Arguments> shapes() {
    return Stream.of(
        Arguments.of(1, 3, 990),
        Arguments.of(2, 3, 1_600),
        Arguments.of(3, 250, 3),
        Arguments.of(4, 260, 3),
        Arguments.of(5, 65_000, 1),
        Arguments.of(6, 66_000, 1));
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void roundTripUdfsAndGroupsAgreeWithSpark(long seed, int keys, int rowsPerKey) {
    Dataset<Row> data = random(seed, keys, rowsPerKey);
    List<Object> input = rows(data);
    Frame frame = toFrame(data);
    assertThat(rows(toSpark(frame)).equals(input)).as("the round trip is the input").isTrue();
    assertSameRows(rows(applyInFrames(data.groupBy("s"), g -> g, SCHEMA)), input);

    var upper = vectorUdf("string", (StringColumn s) -> s.upperCase());
    var half = udf("double", (Double v) -> v == null ? null : v / 2);
    Sessions.with(
        "spark.sql.execution.arrow.maxRecordsPerBatch",
        "0",
        () ->
            assertSameRows(
                data.coalesce(1).select(col("id"), upper.apply("s"), half.apply("v")),
                data.selectExpr("id", "upper(s)", "v / 2")));

    var total = aggregateUdf("long", (IntColumn ids) -> ids.sum());
    List<Object> sums = rows(data.groupBy("s").agg(expr("double(sum(id))")));
    assertSameRows(rows(frame.summarize("id", sum).by("s")), sums);
    assertSameRows(rows(data.groupBy("s").agg(total.apply("id").cast("double"))), sums);
    assertSameRows(
        rows(frame.countBy("v", "tags")),
        rows(data.groupBy("v", "tags").agg(expr("int(count(*))"))));
    assertThat(
            values(frame.sortOn("-n", "at"), "id")
                .equals(
                    values(
                        data.orderBy(
                            col("n").desc_nulls_last(), col("at").asc_nulls_last(), col("id")))))
        .as("the sort is Spark's")
        .isTrue();
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void mergeAgreesWithSparksJoin(long seed, int keys, int rowsPerKey) {
    Dataset<Row> left = random(seed, keys, rowsPerKey).select("s", "n", "tags");
    Dataset<Row> right =
        random(-seed, keys + 2, 2)
            .where("id % 3 > 0 and (s like 'k%' or id < 40)")
            .select(col("s").as("k"), col("v"), col("at"));
    Frame leftFrame = toFrame(left);
    Frame rightFrame = toFrame(right.withColumnRenamed("k", "s"));
    for (JoinType how : JoinType.values()) {
      Dataset<Row> expected =
          left.join(right, expr("s <=> k"), how.name())
              .selectExpr("coalesce(s, k)", "n", "tags", "v", "at");
      assertSameRows(rows(leftFrame.merge(rightFrame, how, "s")), rows(expected));
    }
  }

  /** Every key appears; a few more rows have the key null or "". */
  private Dataset<Row> random(long seed, int keys, int rowsPerKey) {
    Random random = new Random(seed);
    List<Row> rows = new ArrayList<>();
    for (int id = 0; id < keys * rowsPerKey + 8; id++) {
      String key = id < 8 ? pick(random, null, "", "NA") : "ké" + (id * 7919L % keys);
      rows.add(
          RowFactory.create(
              id,
              key,
              pick(
                  random,
                  null,
                  Long.MIN_VALUE,
                  Long.MAX_VALUE - random.nextInt(3),
                  random.nextLong()),
              pick(random, null, Double.NaN, 0.0, random.nextInt(50) / 4.0),
              pick(
                  random,
                  null,
                  Instant.EPOCH.plus(random.nextLong() % (1L << 55), ChronoUnit.MICROS)),
              pick(
                  random,
                  null,
                  new String[0],
                  new String[] {"", null},
                  new String[] {"t" + random.nextInt(3)})));
    }
    var context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    return spark
        .createDataFrame(context.parallelize(rows, 3), StructType.fromDDL(SCHEMA))
        .localCheckpoint();
  }

  @SafeVarargs
  private static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
