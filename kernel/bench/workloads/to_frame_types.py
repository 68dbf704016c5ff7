from decimal import Decimal

import pandas as pd


def sizes(values: pd.Series) -> pd.Series:
    if values.dtype.kind == "M":
        return values.astype("datetime64[s]").astype("int64")
    if values.dtype.kind in "if" or isinstance(values.iloc[0], Decimal):
        return values.astype(float)
    return values.map(len)


# %% 200 columns, 200,000 rows
result = spark.read.parquet(DATA + "/wide").toPandas()
# %% nulls, 5M rows
result = spark.read.parquet(DATA + "/nulls").toPandas()
# %% few distinct strings, 5M rows
result = spark.read.parquet(DATA + "/few").toPandas()
# %% distinct strings, 5M rows
result = spark.read.parquet(DATA + "/many").toPandas()
# %% timestamps, 5M rows
result = spark.read.parquet(DATA + "/times").toPandas()
# %% decimals, 2M rows
result = spark.read.parquet(DATA + "/decimals").toPandas()
# %% arrays, 2M rows
result = spark.read.parquet(DATA + "/arrays").toPandas()
# %% check
print(len(result))
for name in result:
    print(result[name].count(), sizes(result[name].dropna()).sum())
