# %% 5M rows
result = spark.read.parquet(DATA + "/remote").toPandas()
# %% check
print(len(result), result.v.sum(), result.s.nunique())
