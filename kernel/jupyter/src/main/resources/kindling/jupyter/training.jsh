assertEquals(3, spark.range(3).count());

var df = spark.range(1000).selectExpr("id", "id % 7 as k", "rand(1) as v", "string(id) as s", "timestamp_seconds(id) as t", "current_date() as d");
df.groupBy("k").agg(sum("v"), count("*")).orderBy("k")

int step = 1;
record Point(long x) {}
var next = udf("long", (Long x) -> new Point(x + step).x());
df.select(next.apply("id")).cache()

var folder = System.getProperty("kindling.scratch");
df.write().parquet(folder + "/parquet");
df.write().option("header", true).csv(folder + "/csv");
var csv = spark.read().option("header", true).option("inferSchema", true).csv(folder + "/csv");
var frame = toFrame(spark.read().parquet(folder + "/parquet").join(csv.select("id"), "id"));
frame

toFrame(applyInFrames(toSpark(frame).groupBy("k"), g -> g.first(1), df.schema()))

toSpark("a int, b array<int>", row(1, List.of(2))).createOrReplaceTempView("t");
sc.parallelize(List.of(1, 2)).map(x -> x + step).collect()

check("rows", 1, () -> assertRowsEqual(toSpark("n long", row(1L)), spark.range(1).select(next.apply("id").as("n"))));

%%sql
select a, filter(b, x -> x > 1) from t

plot(df).hist("v")
