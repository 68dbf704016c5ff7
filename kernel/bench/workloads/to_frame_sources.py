from decimal import Decimal

import pandas as pd


def sizes(values: pd.Series) -> pd.Series:
    if values.dtype.kind == "M":
        return values.astype("datetime64[s]").astype("int64")
    if values.dtype.kind in "if" or isinstance(values.iloc[0], Decimal):
        return values.astype(float)
    return values.map(len)


# %% 100 rows
result = spark.read.parquet(DATA + "/short").toPandas()
# %% 10M rows
result = spark.read.parquet(DATA + "/long").toPandas()
# %% CSV, 2M rows
result = spark.read.schema("id long, k long, v double, s string").csv(DATA + "/csv").toPandas()
# %% cached, 5M rows
result = spark.table("facts").toPandas()
# %% a join, 5M rows
result = spark.table("facts").join(spark.table("names"), "k").toPandas()
# %% check
print(len(result))
for name in result:
    print(result[name].count(), sizes(result[name].dropna()).sum())
