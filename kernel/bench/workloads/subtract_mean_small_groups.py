import pandas as pd


def subtract_mean(g: pd.DataFrame) -> pd.DataFrame:
    return g.assign(v=g.v - g.v.mean())


df = (
    spark.range(0, int(300_000 * SCALE), 1, 4)
    .selectExpr("id div 30 as id", "pmod(xxhash64(id), 10000) / 100 as v")
    .cache()
)
df.count()
# Spark would otherwise give these few bytes to one core.
spark.conf.set("spark.sql.adaptive.coalescePartitions.enabled", "false")
# %%
result = (
    df.groupBy("id")
    .applyInPandas(subtract_mean, df.schema)
    .selectExpr("count(*)", "sum(id)", "sum(abs(v))")
    .first()
)
# %%
print(*result)
