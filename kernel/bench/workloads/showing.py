shown = spark.read.parquet(DATA + "/shown")
shown.createOrReplaceTempView("shown")
# %% 20 rows of a Dataset
result = shown.filter("k = 7")
result.show()
# %% an aggregate in SQL
result = spark.sql("SELECT s, avg(v) AS v FROM shown GROUP BY s ORDER BY s")
result.show()
# %% check
print(*result.selectExpr("count(*)", "sum(v)").first())
