import pandas as pd
from pyspark.sql import DataFrame, Row


def subtract_mean(g: pd.DataFrame) -> pd.DataFrame:
    return g.assign(v=g.v - g.v.mean())


def centre(data: DataFrame, *keys: str) -> Row:
    centred = data.groupBy(*keys).applyInPandas(subtract_mean, data.schema)
    return centred.selectExpr("count(*)", "sum(abs(v))").first()


SHARE = 0.02
triples = spark.table("triples").filter("k % 50 = 0").cache()
triples.count()
# Spark would otherwise give these few bytes to one core.
spark.conf.set("spark.sql.adaptive.coalescePartitions.enabled", "false")
# %%
result = centre(triples, "k")
# %% check
print(*result)
