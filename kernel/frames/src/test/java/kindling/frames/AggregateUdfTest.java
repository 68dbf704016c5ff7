package kindling.frames;

import static kindling.frames.Checks.*;
import static kindling.frames.Frames.*;
import static org.apache.spark.sql.functions.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.LongColumn;

class AggregateUdfTest {
  private final SparkSession spark = Sessions.local();

  private final Udf<Double> top = aggregateUdf("double", (DoubleColumn v) -> v.max()).named("top");
  private final Dataset<Row> data =
      spark.sql(
          "select id, id % 4 k, if(id % 4 = 3 or id % 5 = 0, null, id * 7 % 11 * 1d) v from range(0, 40, 1, 3)");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select k, F(v) from t group by k",
        "select F(v) from t",
        "select k, F(v) from t where id < 0 group by k",
        "select k + 1, F(v) * k, F(v), F(k * 1d), F(1d) from t group by k having F(-v) < 0",
        "select v * 0 * (k - 2), string(k), F(id * 1d) from t group by 1, 2",
        "select map(k, 1)[k], F(v) from t group by map(k, 1), k",
        "select k, F(v) from t group by rollup(k)",
        "select F(id * 1d) from t group by struct(string(if(k = 0, x'ff', x'fe')))",
        "select F(m) from (select k, F(v) m from t group by k, id % 3) group by k",
        "select id, (select F(u.v) from t u where u.k = t.id) from t",
        "with g as (select k, F(v) m from t group by k) select * from g a join g b on a.k = b.k + 1",
        "select count(*), F(v) from t group by session_window(timestamp_seconds(id * id), '9 seconds'), k",
        "select F(v) from t group by session_window(timestamp_seconds(id * id), '9 seconds')",
        "select F(v) from t where id < 0",
        "select k, F(v) + 1, F(-v), min(v), count(distinct v) from t group by k having F(v) > 0",
        "select k, F(distinct v), F(v) filter (where id < 9) from t group by cube(k)",
        "select id, F(v) over (partition by k) from t",
        "select id, F(v) over (partition by k order by id) from t",
        "select id, F(v) over (partition by k order by id rows between 1 preceding and 1 following) from t",
        "select id, F(v) over (order by id rows between current row and unbounded following) from t",
        "select id, F(v) over (order by id range between 3 preceding and 1 preceding) from t",
        "select id, F(v) over (order by k range between unbounded preceding and current row) from t",
        "select id, F(v) over (order by k range between 1 following and unbounded following) from t"
      })
  void agreesWithTheBuiltIn(String query) {
    data.createOrReplaceTempView("t");
    top.register("top");
    assertSameRows(spark.sql(query.replace("F(", "top(")), spark.sql(query.replace("F(", "max(")));
  }

  @Test
  void worksAsAColumn() {
    WindowSpec window = Window.partitionBy("k").orderBy("id").rowsBetween(-2, 0);
    assertSameRows(data.select(top.apply("v").over(window)), data.select(max("v").over(window)));
    Dataset<Row> grouped = data.groupBy("k").agg(top.apply("v"));
    assertSameRows(grouped, data.groupBy("k").max("v"));
    assertThat(grouped.columns()).containsExactly("k", "top(v)");
    assertThat(grouped.queryExecution().executedPlan().toString())
        .containsPattern("AggregateUdf .*top\\(v#");
  }

  @Test
  void aWindowArrivesInOrderAndMayBeChanged() {
    var ids =
        aggregateUdf(
            "array<long>",
            (LongColumn v) -> {
              List<Long> seen = v.asList();
              v.set(0, -1L);
              return seen;
            });
    assertThat(values(spark.range(3).select(ids.apply("id").over(Window.orderBy(desc("id"))))))
        .containsExactly(List.of(2L), List.of(2L, 1L), List.of(2L, 1L, 0L));
  }

  @Test
  void takesSeveralColumnsAndNestsWithVectorUdfs() {
    var weighted = aggregateUdf("double", (DoubleColumn v, DoubleColumn w) -> v.multiply(w).sum());
    var twice = vectorUdf("double", (DoubleColumn v) -> v.multiply(2));
    Column ours = twice.apply(weighted.apply(twice.apply("id"), col("k")));
    assertSameRows(data.groupBy("k").agg(ours), data.groupBy("k").agg(expr("4d * sum(id * k)")));
  }

  @Test
  void anArgumentMayHaveASubqueryOnFiles(@TempDir Path folder) {
    data.write().mode("overwrite").parquet(folder.toString());
    top.register("top");
    String query = "select k, %s(v - (select min(v) from parquet.`%s`)) from t group by k";
    data.createOrReplaceTempView("t");
    assertSameRows(
        spark.sql(query.formatted("top", folder)), spark.sql(query.formatted("max", folder)));
  }

  @Test
  void eachCallMayChangeItsOwnColumn() {
    var clearing = aggregateUdf("double", (DoubleColumn v) -> v.set(v.isNotMissing(), 0.0).max());
    assertSameRows(
        data.groupBy("k").agg(clearing.apply("v"), top.apply("v")),
        data.groupBy("k").agg(expr("0 * max(v)"), max("v")));
  }

  @Test
  void cannotBeNestedInAnAggregate() {
    assertThatThrownBy(() -> data.agg(top.apply(top.apply("v"))))
        .isInstanceOf(AnalysisException.class);
  }

  @Test
  void mustReturnOneValue() {
    refusal(() -> data.agg(aggregateUdf("double", (DoubleColumn v) -> v).apply("v")).collect())
        .hasMessageContaining("one value for the group");
  }

  @Test
  void aGroupOverTheLimitIsRefused() {
    Sessions.with(
        "spark.kindling.maxGroupSize",
        "1m",
        () ->
            refusal(() -> spark.range(1L << 50).agg(top.apply("id")).collect())
                .hasMessageContainingAll("A group of top", "1.0 MB"));
    Dataset<Row> grouped =
        spark.range(200_000).groupBy(lit(7).plus(0).as("k")).agg(top.apply("id"));
    Sessions.with(
        "spark.kindling.maxGroupSize",
        "1m",
        () -> refusal(grouped::collect).hasMessageContainingAll("The group", "1.0 MB"));
  }

  @Test
  void isCalledDirectly() {
    assertThat(top.call(DoubleColumn.create("v", 1.0, 2.0))).isEqualTo(2.0);
  }

  @Test
  void aPivotGivesEachCellItsOwnRowsOrIsRefused() {
    var cells =
        toSpark("k int, p string, v double", row(1, "a", 1), row(1, "b", 2))
            .groupBy("k")
            .pivot("p");
    assertRows(
        cells.agg(aggregateUdf("int", (DoubleColumn v) -> v.size()).apply("v")), row(1, 1, 1));
    refusal(() -> cells.agg(aggregateUdf("string", (DoubleColumn v) -> "" + v.size()).apply("v")))
        .hasMessageContaining("Group by the pivot column too");
  }
}
