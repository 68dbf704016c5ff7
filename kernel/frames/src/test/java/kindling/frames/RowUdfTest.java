package kindling.frames;

import static kindling.frames.Checks.*;
import static kindling.frames.Frames.*;
import static org.apache.spark.sql.functions.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.api.StringColumn;

class RowUdfTest {
  private final SparkSession spark = Sessions.local();

  private final Udf<Long> squared = udf("long", (Long s) -> s * s).named("squared");

  record Name(String last, String first) {}

  static final class Twice implements Lambda1<Long, Long> {
    @Override
    public Long apply(Long value) {
      return 2 * value;
    }
  }

  @Test
  void namesItsColumnAndPlan() {
    Dataset<Row> squares = spark.range(4).select(squared.apply("id"));
    assertThat(squares.columns()).containsExactly("squared(id)");
    assertThat(squares.queryExecution().executedPlan().toString()).contains("squared(id#");
    assertThat(values(squares)).containsExactly(0L, 1L, 4L, 9L);
  }

  @Test
  void takesAndReturnsArrays() {
    Dataset<Row> rooms =
        toSpark("room int, ages array<int>", row(1, List.of(18, 19, 17)), row(2, List.of(5)));
    var adults =
        udf("array<integer>", (List<Integer> ages) -> ages.stream().filter(a -> a >= 18).toList());
    assertThat(values(rooms.select(adults.apply("ages"))))
        .containsExactly(List.of(18, 19), List.of());
  }

  @Test
  void nestedValuesAreJavas() {
    var describe =
        udf(
            "string",
            (Row r) -> {
              Map<String, List<LocalDate>> days = r.getJavaMap(1);
              List<Instant> times = r.getAs("times");
              return r.<Instant>getList(0).get(0)
                  + " "
                  + times.size()
                  + " "
                  + days.get("k").get(0).getYear();
            });
    Dataset<Row> input =
        spark.sql(
            "select struct(array(timestamp'2020-01-01 00:00:00Z') times, map('k', array(date'1999-01-01')) days) s");
    assertThat(values(input.select(describe.apply("s"))))
        .containsExactly("2020-01-01T00:00:00Z 1 1999");
  }

  @Test
  void takesFromNoArgumentsToFour() {
    Dataset<Row> result =
        spark
            .range(2, 3)
            .select(
                udf("int", () -> 7).apply(),
                udf("string", (Long a, String b) -> b + a).apply(col("id"), lit("x")),
                udf("long", (Long a, Long b, Long c) -> a + b + c).apply("id", "id", "id"),
                udf(DataTypes.LongType, (Long a, Long b, Long c, Long d) -> a * b * c * d)
                    .apply("id", "id", "id", "id"));
    assertRows(result, row(7, "x2", 6L, 16L));
  }

  @Test
  void returnsAStructByNameOrPosition() {
    String type = "first string, last string";
    Dataset<Row> result =
        spark
            .range(1)
            .select(
                udf(type, () -> new Name("Doe", "John")).apply(),
                udf(type, () -> Map.of("last", "Doe", "first", "John")).apply(),
                udf(type, () -> row("John", "Doe")).apply());
    Row john = row("John", "Doe");
    assertRows(result, row(john, john, john));
  }

  @Test
  void widensArguments() {
    Dataset<Row> ints = spark.range(3, 4).select(col("id").cast("int"));
    assertRows(
        ints.select(
            squared.apply("id"),
            udf("double", (Double x) -> x / 2).apply("id"),
            udf("string", (BigDecimal x) -> x.negate().toString()).apply("id")),
        row(9L, 1.5, "-3"));
  }

  @Test
  void refusesToRoundAWidenedArgument() {
    refusal(
            () ->
                spark
                    .range(1)
                    .select(udf("double", (Double x) -> x).apply(lit((1L << 53) + 1)))
                    .collect())
        .hasMessageContaining("9007199254740993 (Long), which does not fit the type double");
  }

  @Test
  void checksParametersBeforeAnyJob() {
    Lambda1<Integer, Integer> anonymous =
        new Lambda1<>() {
          @Override
          public Integer apply(Integer value) {
            return value;
          }
        };
    Dataset<Row> input = toSpark("name string, id long", row("a", 1));
    int jobs =
        jobsDuring(
            spark,
            () -> {
              refusal(() -> input.select(squared.apply("name")))
                  .hasMessage(
                      "Parameter 1 of squared has the type Long, but its argument name is string, which"
                          + " arrives as String. Declare the parameter as String, or cast the argument.");
              refusal(() -> input.select(udf("int", anonymous).apply("id")))
                  .hasMessageContainingAll("Integer", "bigint");
              refusal(() -> input.select(udf("long", new Twice()).apply("name")))
                  .hasMessageContainingAll("Long", "string");
              refusal(() -> input.select(squared.apply("id", "id")))
                  .hasMessage("squared takes 1 argument, but was given 2.");
            });
    assertThat(jobs).isZero();
    assertThat(jobsDuring(spark, () -> spark.range(1).collect())).isOne();
  }

  @Test
  void namedClassesAndMethodReferencesRun() {
    Lambda1<Long, String> hex = Long::toHexString;
    assertRows(
        spark
            .range(10, 11)
            .select(udf("long", new Twice()).apply("id"), udf("string", hex).apply("id")),
        row(20L, "a"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void namesTheArgumentThatWasNull(boolean inTasks) {
    Dataset<Row> input = toSpark("a long, b long", row(1, null));
    var add = udf("long", (Long a, Long b) -> a + b).named("add");
    refusal(
            () ->
                (inTasks ? input.repartition(1).localCheckpoint() : input)
                    .select(add.apply("a", "b"))
                    .collect())
        .hasMessageStartingWith("add failed on a = 1, b = null: NullPointerException")
        .hasMessageContaining("Its argument 2 (b) was null.")
        .hasCauseInstanceOf(NullPointerException.class);
  }

  @Test
  void explainsAWrongElementType() {
    var first = udf("long", (List<Long> ages) -> ages.get(0) + 1);
    refusal(() -> toSpark("ages array<int>", row(List.of(1))).select(first.apply("ages")).collect())
        .hasMessageContaining("ages arrives as List<Integer>.");
  }

  @Test
  void endlessRecursionDoesNotEndTheJvm() {
    refusal(() -> spark.range(1).select(udf("long", (Long n) -> depth(n)).apply("id")).collect())
        .hasMessageContaining("StackOverflowError");
    assertThat(spark.range(2).count()).isEqualTo(2);
  }

  static Stream<Arguments> misfits() {
    return Stream.of(
        Arguments.of("tinyint", 300, "300 (Integer), which does not fit the type tinyint"),
        Arguments.of("int", 2.5, "2.5 (Double), which does not fit the type int"),
        Arguments.of("int", Double.NaN, "NaN (Double)"),
        Arguments.of("long", 1e16, "may already be rounded"),
        Arguments.of("long", BigInteger.TWO.pow(63), "out of range"),
        Arguments.of("float", 1e300, "out of range"),
        Arguments.of("float", 16_777_217, "would be rounded"),
        Arguments.of("double", Long.MAX_VALUE, "would be rounded"),
        Arguments.of("double", "1.5", "\"1.5\" (String), which does not fit the type double"),
        Arguments.of("string", 1.5, "That type takes String values"),
        Arguments.of("decimal(5,2)", new BigDecimal("1.005"), "too many decimal places"),
        Arguments.of("decimal(5,2)", 1000, "out of range"),
        Arguments.of("timestamp", Instant.ofEpochSecond(0, 1), "more precise than the type"),
        Arguments.of("timestamp", Instant.MAX.truncatedTo(ChronoUnit.SECONDS), "out of range"),
        Arguments.of("timestamp", LocalDateTime.of(2020, 1, 1, 0, 0), "takes Instant values"),
        Arguments.of("interval day", Duration.ofHours(1), "more precise than the type"),
        Arguments.of("array<int>", List.of("a"), "\"a\" (String), which does not fit the type int"),
        Arguments.of("map<long,int>", Map.of(1, 1, 1L, 2), "Two of its keys are equal"),
        Arguments.of("a int, b int", row(1), "It has 1 value for 2 fields"),
        Arguments.of("a int not null", row((Object) null), "allows none"),
        Arguments.of(
            "a string, b string", new Name("x", "y"), "Its fields are named [last, first]"));
  }

  @ParameterizedTest
  @MethodSource("misfits")
  void aResultThatDoesNotFitIsAnError(String type, Object result, String message) {
    refusal(() -> udf(type, () -> result).call())
        .hasMessageStartingWith("udf returned")
        .hasMessageContaining(message);
  }

  @Test
  void generatedCodeConvertsAndChecksResults() {
    Dataset<Long> ids = spark.range(1);
    assertRows(
        ids.select(
            udf("long", (Long x) -> 3).apply("id"),
            udf("float", (Long x) -> 0.1).apply("id"),
            udf("decimal(4,2)", (Long x) -> 1.1).apply("id"),
            udf("array<long>", (Long x) -> new int[] {1, 2}).apply("id"),
            udf("int", (Long x) -> null).apply("id")),
        row(3L, 0.1f, new BigDecimal("1.10"), List.of(1L, 2L), null));
    refusal(() -> ids.select(udf("tinyint", (Long x) -> 300).apply("id")).collect())
        .hasMessageContaining("300");
  }

  @Test
  void refusesABadTypeWhenDeclared() {
    refusal(() -> udf("lng", () -> 1)).hasMessageStartingWith("\"lng\" is not a Spark type");
    refusal(() -> vectorUdf("varchar(3)", (StringColumn s) -> s))
        .hasMessageContaining("declare string");
    refusal(() -> aggregateUdf("array<char(3)>", (StringColumn s) -> s))
        .hasMessageContaining("char(3)");
    refusal(() -> mapInFrames(spark.range(1), f -> f, "long")).hasMessageContaining("only a type");
  }

  @Test
  void isCalledDirectly() {
    assertThat(squared.call(3L)).isEqualTo(9L);
    assertThat(squared.call(3)).isEqualTo(9L);
    refusal(() -> squared.call("3"))
        .hasMessageContaining("has the type Long, but was given \"3\" (String)");
    refusal(() -> squared.call((Object[]) null)).hasMessageContaining("Its argument 1 was null");
  }

  @Test
  void isRegisteredForSql() {
    squared.register("squaredWithJava");
    Dataset<Row> result = spark.sql("select squaredWithJava(id) from range(3, 4)");
    assertThat(result.columns()).containsExactly("squaredWithJava(id)");
    assertRows(result, row(9L));
  }

  @Test
  void aNondeterministicOneRunsOnceForEachRow() {
    Column random =
        udf("double", () -> Math.floor(Math.random() * 1e6)).asNondeterministic().apply();
    Dataset<Row> both =
        spark.range(100).withColumn("r", random).withColumn("more", col("r").plus(10));
    assertThat(values(both.select(col("more").minus(col("r"))).distinct())).containsExactly(10.0);
    assertThat(spark.range(100).select(random.as("a"), random.as("b")).where("a != b").count())
        .isPositive();
    assertThatThrownBy(() -> spark.range(1).agg(sum(random))).isInstanceOf(AnalysisException.class);
  }

  private static long depth(long n) {
    return n < 0 ? 0 : depth(n + 1) + 1;
  }
}
