var shown = spark.read().parquet(DATA + "/shown");
shown.createOrReplaceTempView("shown");
// %% 20 rows of a Dataset
var result = shown.filter("k = 7");
result
// %% an aggregate in SQL
%%sql result
SELECT s, avg(v) AS v FROM shown GROUP BY s ORDER BY s
// %% check
System.out.println(result.selectExpr("count(*)", "sum(v)").first());
