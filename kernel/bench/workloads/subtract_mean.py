import pandas as pd


def subtract_mean(g: pd.DataFrame) -> pd.DataFrame:
    return g.assign(v=g.v - g.v.mean())


df = (
    spark.range(0, int(10_000_000 * SCALE), 1, 4)
    .selectExpr("id % 1000 as id", "pmod(xxhash64(id), 10000) / 100 as v")
    .cache()
)
df.count()
# %%
result = (
    df.groupBy("id")
    .applyInPandas(subtract_mean, df.schema)
    .selectExpr("count(*)", "sum(id)", "sum(abs(v))")
    .first()
)
# %%
print(*result)
