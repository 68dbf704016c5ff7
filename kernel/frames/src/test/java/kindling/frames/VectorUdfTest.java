package kindling.frames;

import static kindling.frames.Checks.*;
import static kindling.frames.Frames.*;
import static org.apache.spark.sql.functions.*;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import kindling.frames.table.QuickStringColumns;
import kindling.frames.table.QuickStrings;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.InstantColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.StringColumn;

class VectorUdfTest {
  private final SparkSession spark = Sessions.local();

  private static final String BATCH_SIZE = "spark.sql.execution.arrow.maxRecordsPerBatch";
  private static final AtomicInteger CLOSED = new AtomicInteger();

  private final Udf<DoubleColumn> plusOne =
      vectorUdf("double", (DoubleColumn v) -> v.add(1)).named("plus_one");
  private final Udf<DoubleColumn> batchSize =
      vectorUdf("int", (LongColumn v) -> v.multiply(0).add(v.size())).named("batch_size");

  record Offset(int value) implements AutoCloseable {
    @Override
    public void close() {
      CLOSED.incrementAndGet();
    }
  }

  /** Each query is run with the UDF in place of F, and with plain SQL that does the same. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id, F(v), F(F(v) * 2), F(k), F(v) from t",
        "select F(1d) from t",
        "select id from t where F(v) > 10 and id > 12 and F(k) < 3",
        "select count(*) from t where F(v) > 10",
        "select F(k), count(*) from t group by F(k)",
        "select F(F(k)) + 1, sum(F(v)), F(max(v)) + min(v) from t group by F(k)",
        "select k, transform(array(1, 2), x -> x + F(sum(v))) from t group by k",
        "select k from t group by k having F(sum(v)) > 120",
        "select count(distinct F(k)), count(distinct F(v)), sum(v) filter (where F(k) = 1) from t",
        "select F(k), sum(v) from t group by rollup(F(k))",
        "select id, sum(F(v)) over (partition by F(k) order by F(id)), F(rank() over (order by id)) from t",
        "select id from t order by F(-id) limit 3",
        "select a.id, b.id from t a join t b on F(a.id) = b.id",
        "select a.id, b.id from t a left join t b on a.id = b.id and F(a.v) > 9 and F(b.k) > 1",
        "select a.id, b.id from t a join t b on F(a.id + b.id) = 3",
        "select id from t where id in (select F(v) from t)",
        "select id from t a where exists (select 1 from t b where b.id = F(a.id) and F(b.k) > 1)",
        "select id, (select max(F(b.v)) from t b where a.k = b.k) from t a",
        "select id, explode(array(F(v), F(k))) from t",
        "select transform(array(v, 1d), x -> F(x)) from t",
        "select case when k = 0 then F(v) end from t",
        "with u as (select id, F(v) w from t) select a.w, b.w from u a join u b on a.id = b.id",
        "select F(v) from t union all select F(k) from t where k > 1",
        "select F(col1) from values (1), (2)"
      })
  void agreesWithSql(String query) {
    spark
        .sql("select id, id % 3 k, if(id % 7 = 0, null, id * 1d) v from range(0, 30, 1, 2)")
        .createOrReplaceTempView("t");
    plusOne.register("plus_one");
    assertSameRows(
        spark.sql(query.replace("F(", "plus_one(")), spark.sql(query.replace("F(", "(1d + ")));
  }

  @Test
  void showsByNameInThePlan() {
    Dataset<Row> result = spark.range(3).withColumn("next", plusOne.apply("id"));
    assertThat(result.queryExecution().executedPlan().toString())
        .containsPattern("VectorUdf .*plus_one#");
    assertThat(
            result
                .queryExecution()
                .explainString(org.apache.spark.sql.execution.FormattedMode$.MODULE$))
        .contains("VectorUdf", "plus_one#");
    assertThat(spark.range(3).select(plusOne.apply("id")).columns())
        .containsExactly("plus_one(id)");
  }

  @Test
  void batchesFollowTheSetting(@TempDir Path folder) {
    spark.range(0, 25_000, 1, 1).write().mode("overwrite").parquet(folder.toString());
    Dataset<Row> scanned =
        spark.read().parquet(folder.toString()).select(batchSize.apply("id")).distinct();
    assertThat(values(scanned)).containsExactlyInAnyOrder(10_000, 5_000);
    Sessions.with(
        BATCH_SIZE,
        "3",
        () ->
            assertThat(values(spark.range(0, 10, 1, 1).select(batchSize.apply("id"))))
                .containsExactly(3, 3, 3, 3, 3, 3, 3, 3, 3, 1));
  }

  @Test
  void runsInBatchesInEveryClause() {
    Column size = batchSize.apply("id");
    Dataset<Long> ids = spark.range(0, 5, 1, 1);
    assertThat(ids.where(size.equalTo(5)).count()).isEqualTo(5);
    assertRows(ids.groupBy(size).agg(max(size)), row(5, 5));
    assertThat(values(ids.select(max(size).over()))).containsOnly(5);
    assertThat(values(toSpark("id long", row(1), row(2)).coalesce(1).select(size)))
        .containsExactly(2, 2);
  }

  @Test
  void worksInANewSession() {
    assertThat(values(spark.newSession().range(0, 5, 1, 1).select(batchSize.apply("id"))))
        .containsOnly(5);
  }

  @Test
  void anEmptyPartitionMakesNoCall() {
    var first = vectorUdf("long", (LongColumn v) -> v.add(v.getLong(0)));
    assertThat(values(spark.range(1, 2, 1, 2).select(first.apply("id")))).containsExactly(2L);
  }

  @Test
  void neverSeesRowsThatAnEarlierFilterRemoved() {
    var inverse = vectorUdf("long", (LongColumn v) -> v.map(x -> 6 / x));
    assertThat(values(spark.range(4).where("id > 0").where(inverse.apply("id").lt(6))))
        .containsExactly(2L, 3L);
  }

  @Test
  void mayStillSeeRowsThatAWhenGuardsAgainst() {
    assertThat(values(spark.range(0, 3, 1, 1).select(when(col("id").gt(1), batchSize.apply("id")))))
        .containsExactly(null, null, 3);
  }

  @Test
  void changingAnArgumentChangesNothingElse() {
    var spoil = vectorUdf("long", (LongColumn a, LongColumn b) -> a.set(0, 99L).add(b));
    assertRows(spark.range(1, 2).select(col("id"), spoil.apply("id", "id")), row(1L, 100L));
  }

  @Test
  void readsOnlyTheColumnsThatAreNeeded(@TempDir Path folder) {
    spark.sql("select 1 a, 2 b, 3 c").write().mode("overwrite").parquet(folder.toString());
    Dataset<Row> result =
        spark.read().parquet(folder.toString()).where(plusOne.apply("a").gt(0)).select("b");
    assertThat(result.queryExecution().executedPlan().toString())
        .contains("ReadSchema: struct<a:int,b:int>");
  }

  @Test
  void blanksStayBlankAndNullsStayNull() {
    Dataset<Row> names =
        toSpark("name string", row(" John "), row("  "), row(""), row((Object) null));
    assertThat(
            values(
                names.select(
                    vectorUdf("string", (StringColumn s) -> s.trim().upperCase()).apply("name"))))
        .containsExactly("JOHN", "", "", null);
  }

  @Test
  void stringMethodsAnswerAsTablesawsOwn() {
    List<UnaryOperator<StringColumn>> methods =
        List.of(
            StringColumn::upperCase,
            StringColumn::lowerCase,
            s -> s.trim().upperCase(),
            s -> s.first(2).substring(1),
            s -> s.substring(0, 0),
            s -> s.substring(0),
            s -> s.replaceAll("(a)|^$", "<$1>"),
            s -> s.replaceFirst("a", ""));
    String[] texts = {" Straße banana ", "É", "", "NA", "  "};
    StringColumn theirs = StringColumn.create("s", texts);
    StringColumn ours =
        (StringColumn) QuickStringColumns.quicken(Frame.create(theirs).copy().column("s"));
    assertThat(ours).isInstanceOf(QuickStrings.class);
    for (UnaryOperator<StringColumn> method : methods) {
      assertThat(method.apply(ours).print()).isEqualTo(method.apply(theirs).print());
      assertThat(method.apply(ours).countMissing()).isEqualTo(method.apply(theirs).countMissing());
    }
  }

  @Test
  void changesTheCaseOfPlainLettersAloneAndKeepsNull() {
    Dataset<Row> input = toSpark("s string", row("@AZ[`az{ 1"), row((Object) null)).coalesce(1);
    assertThat(
            values(input.select(vectorUdf("string", (StringColumn s) -> s.upperCase()).apply("s"))))
        .containsExactly("@AZ[`AZ{ 1", null);
    assertThat(
            values(input.select(vectorUdf("string", (StringColumn s) -> s.lowerCase()).apply("s"))))
        .containsExactly("@az[`az{ 1", null);
    Dataset<Row> accents = toSpark("s string", row("straße"));
    assertThat(
            values(
                accents.select(vectorUdf("string", (StringColumn s) -> s.upperCase()).apply("s"))))
        .containsExactly("STRASSE");
  }

  @Test
  void splitsAtASeparatorOfSeveralBytes() {
    Frame parts =
        Frame.split(StringColumn.create("s", "é→←b→←→←d", "→←", "→"), "→←", "a", "b", "c");
    assertThat(rows(toSpark(parts)))
        .isEqualTo(rows(row("é", "b", "→←d"), row("", "", null), row("→", null, null)));
  }

  @Test
  void aComputedNaNIsNull() {
    Dataset<Row> input = toSpark("v double", row(Double.NaN), row(-1), row(4));
    assertThat(values(input.select(vectorUdf("double", (DoubleColumn v) -> v.sqrt()).apply("v"))))
        .containsExactly(null, null, 2.0);
  }

  @Test
  void splitsIntoAStruct() {
    Dataset<Row> names =
        toSpark(
            "name string",
            row("John Doe"),
            row("Cher"),
            row("A B C"),
            row("X "),
            row((Object) null));
    var split =
        vectorUdf(
            "first string, last string", (StringColumn s) -> Frame.split(s, " ", "first", "last"));
    assertThat(values(names.select(split.apply("name"))))
        .isEqualTo(
            rows(
                row("John", "Doe"),
                row("Cher", null),
                row("A", "B C"),
                row("X", ""),
                row(null, null)));
  }

  @Test
  void keepsNullStructsAndStructsWithNoFields() {
    Dataset<Row> input =
        toSpark("s struct<a:int>", row(row(1)), row((Object) null), row(row((Object) null)));
    assertThat(rows(input.select(vectorUdf("a int", (Frame f) -> f).apply("s"))))
        .isEqualTo(rows(input));
    assertRows(
        spark
            .range(1)
            .select(vectorUdf(new StructType(), (LongColumn v) -> Frame.create()).apply("id")),
        row(row()));
  }

  @Test
  void aSelectionIsABoolean() {
    assertThat(
            values(
                spark
                    .range(4)
                    .where(vectorUdf("boolean", (LongColumn v) -> v.isGreaterThan(1)).apply("id"))))
        .containsExactly(2L, 3L);
  }

  @Test
  void returnsArraysInAnObjectColumn() {
    var sizes =
        vectorUdf(
            "array<long>",
            (ObjectColumn<List<Integer>> c) -> c.mapToObjects(list -> List.of(list.size())));
    assertThat(
            values(
                toSpark("a array<int>", row(List.of(5, 6)), row((Object) null))
                    .select(sizes.apply("a"))))
        .containsExactly(List.of(2L), null);
  }

  @Test
  void setUpRunsOnceForEachTaskAndIsClosed() {
    CLOSED.set(0);
    var shifted =
        vectorUdf(
            "long",
            () -> new Offset(100 * TaskContext.getPartitionId()),
            (Offset o, LongColumn v) -> v.add(o.value()));
    Sessions.with(
        BATCH_SIZE,
        "1",
        () ->
            assertThat(values(spark.range(0, 4, 1, 2).select(shifted.apply("id"))))
                .containsExactly(0L, 1L, 102L, 103L));
    assertThat(CLOSED).hasValue(2);
  }

  @Test
  void aWrongLengthIsAnError() {
    Dataset<Long> ten = spark.range(0, 10, 1, 1);
    refusal(() -> ten.select(vectorUdf("long", (LongColumn v) -> v.first(1)).apply("id")).collect())
        .hasMessageStartingWith("vectorUdf returned 1 value for a batch of 10 rows.")
        .hasMessageContaining("aggregateUdf");
    refusal(
            () ->
                ten.select(
                        vectorUdf(
                                "long", () -> 1, (Integer one, LongColumn v) -> v.copy().append(1L))
                            .apply("id"))
                    .collect())
        .hasMessageContaining("11 values for a batch of 10 rows");
    refusal(() -> ten.select(vectorUdf("double", (LongColumn v) -> v.mean()).apply("id")).collect())
        .hasMessageContaining("the single value 4.5");
  }

  @Test
  void arithmeticOnLargeLongsIsAnErrorNotARounding() {
    var same = vectorUdf("long", (LongColumn v) -> v.add(0));
    refusal(() -> spark.range(1).select(same.apply(lit(9007199254740993L))).collect())
        .hasMessageContaining("may already be rounded");
  }

  @Test
  void aColumnThatWouldBeMisreadIsRefused() {
    Dataset<Row> input = spark.sql("select timestamp'2020-01-01 00:00:00.000250Z' at");
    refusal(
            () ->
                input.select(vectorUdf("timestamp", (InstantColumn c) -> c).apply("at")).collect())
        .hasMessageContainingAll(
            "2020-01-01T00:00:00.000250Z",
            "ObjectColumn",
            "date_trunc(\"millisecond\", col(\"at\"))");
  }

  @Test
  void checksParametersWhenThePlanIsBuilt() {
    refusal(() -> spark.sql("select 'a' s").select(plusOne.apply("s")))
        .hasMessageContainingAll("DoubleColumn", "string", "StringColumn");
    refusal(() -> spark.range(1).select(vectorUdf("int", (IntColumn c) -> c).apply("id")))
        .hasMessageContainingAll("IntColumn", "bigint");
  }

  @Test
  void aFailureKeepsItsCause() {
    refusal(
            () ->
                spark
                    .range(0, 2, 1, 1)
                    .select(vectorUdf("long", (LongColumn v) -> v.map(x -> 1 / x)).apply("id"))
                    .collect())
        .hasMessage("vectorUdf failed on a batch of 2 rows: ArithmeticException: / by zero")
        .hasCauseInstanceOf(ArithmeticException.class);
  }

  @Test
  void aNondeterministicOneRunsOnceForEachRow() {
    var random =
        vectorUdf("long", (LongColumn v) -> v.map(x -> (long) (Math.random() * 1e6)))
            .asNondeterministic();
    Dataset<Row> both =
        spark.range(100).withColumn("r", random.apply("id")).withColumn("more", col("r").plus(10));
    assertThat(values(both.where("r >= 0").select(col("more").minus(col("r"))).distinct()))
        .containsExactly(10L);
    assertThatThrownBy(() -> spark.range(1).agg(sum(random.apply("id"))))
        .isInstanceOf(AnalysisException.class);
  }

  @Test
  void aCachedResultIsFoundAgain() {
    try (var scope = cacheScope(spark.range(5).select(plusOne.apply("id")))) {
      Dataset<Row> again = spark.range(5).select(plusOne.apply("id"));
      assertThat(again.queryExecution().withCachedData().toString()).contains("InMemoryRelation");
      assertSameRows(again, scope.dataset());
    }
  }

  @Test
  void isCalledDirectly() {
    assertThat(plusOne.call(DoubleColumn.create("v", 1.0, 2.0)).asList()).containsExactly(2.0, 3.0);
    assertThat(plusOne.call(IntColumn.create("v", 1, 2)).asList()).containsExactly(2.0, 3.0);
    refusal(() -> plusOne.call(1.0))
        .hasMessageContaining("has the type DoubleColumn, but was given 1.0");
  }

  @Test
  void eachRowKeepsItsOwnFileName(@TempDir Path folder) {
    spark.range(0, 40, 1, 8).write().mode("overwrite").parquet(folder.toString());
    Dataset<Row> files = spark.read().parquet(folder.toString());
    assertSameRows(
        files
            .select(plusOne.apply(col("id").cast("double")).as("v"))
            .withColumn("file", expr("input_file_name()")),
        files.selectExpr("id + 1d", "input_file_name()"));
  }

  @Test
  void aCallThatCannotBeMovedLeavesThePlanAlone() {
    plusOne.register("plus_one");
    Dataset<Row> kept =
        spark.sql("select * from range(3) where exists(array(id * 1d), x -> plus_one(x) > 1)");
    assertRows(kept, row(1L), row(2L));
    assertThat(kept.queryExecution().optimizedPlan().treeString()).doesNotContain("Project");
  }
}
