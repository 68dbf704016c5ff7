import pandas as pd
from pyspark.sql.functions import pandas_udf


@pandas_udf("string")
def to_upper(s: pd.Series) -> pd.Series:
    return s.str.upper()


df = spark.range(0, int(5_000_000 * SCALE), 1, 4).selectExpr("concat('name ', id) as s").cache()
df.count()
# %%
result = df.select(to_upper("s").alias("s")).selectExpr("sum(pmod(hash(s), 1000))").first()
# %%
print(*result)
