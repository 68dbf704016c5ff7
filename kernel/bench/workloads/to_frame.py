# %%
trips = spark.read.parquet(DATA + "/taxi").toPandas()
# %%
print(len(trips), (trips.store_and_fwd_flag == "Y").sum(), *trips.select_dtypes("number").sum())
print(*trips.select_dtypes("datetime").astype("datetime64[s]").astype("int64").sum())
