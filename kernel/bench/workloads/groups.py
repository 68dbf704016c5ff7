import pandas as pd
from pyspark.sql import DataFrame, Row


def subtract_mean(g: pd.DataFrame) -> pd.DataFrame:
    return g.assign(v=g.v - g.v.mean())


def centre(data: DataFrame, *keys: str) -> Row:
    centred = data.groupBy(*keys).applyInPandas(subtract_mean, data.schema)
    return centred.selectExpr("count(*)", "sum(abs(v))").first()


def convert(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    return left.assign(v=left.v * right.rate.iloc[0])


readings = spark.table("readings")
rates = spark.range(2000).selectExpr("id as k", "1 + id / 1000 as rate")
# %% 10 groups, 5M rows
result = centre(readings.select("ten", "v"), "ten")
# %% 200 string keys
result = centre(readings.select("site", "v"), "site")
# %% 2,000 compound keys
result = centre(readings.select("site", "ten", "v"), "site", "ten")
# %% 70% of rows in one group
result = centre(readings.select("skewed", "v"), "skewed")
# %% cogroup, 2,000 keys
result = (
    readings.select("k", "v")
    .groupBy("k")
    .cogroup(rates.groupBy("k"))
    .applyInPandas(convert, "k long, v double")
    .selectExpr("sum(v)")
    .first()
)
# %% no groups (mapInFrames)
result = (
    readings.select("k", "v")
    .mapInPandas(lambda all: (b[b.v > 50] for b in all), "k long, v double")
    .selectExpr("sum(v)")
    .first()
)
# %% check
print(*result)
