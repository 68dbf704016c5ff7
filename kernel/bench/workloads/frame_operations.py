sales = spark.table("sales").toPandas()
rates = spark.range(5000).selectExpr("id as k", "id / 9 as rate").toPandas()
# %% filter, 5M rows
result = sales[sales.v > 500]
# %% assign
result = sales.assign(w=sales.v * 2)
# %% sort
result = sales.sort_values("v", kind="stable")
# %% mean by text
result = sales.groupby("s", sort=False).v.mean().reset_index()
# %% merge
result = sales.merge(rates, on="k")
# %% value counts
result = sales.k.value_counts().reset_index()
# %% check
print(len(result), *result.select_dtypes("number").sum())
