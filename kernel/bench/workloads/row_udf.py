from pyspark.sql.functions import udf

plus_one = udf(lambda v: v + 1, "double")
df = (
    spark.range(0, int(10_000_000 * SCALE), 1, 4)
    .selectExpr("pmod(xxhash64(id), 10000) / 100 as v")
    .cache()
)
df.count()
# %%
result = df.select(plus_one("v").alias("v")).selectExpr("sum(v)").first()
# %%
print(*result)
