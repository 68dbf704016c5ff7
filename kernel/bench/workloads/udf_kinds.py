import pandas as pd
from pyspark.sql import Window
from pyspark.sql.functions import pandas_udf, udf

people, wide = spark.table("people"), spark.table("wide")
last_name = udf(lambda s: s[s.index(" ") + 1 :], "string")
adults = udf(lambda ages: [a for a in ages if a >= 18], "array<int>")
plus_one = udf(lambda v: v + 1, "double")
spark.udf.register("plus_one", plus_one)
by_key = Window.partitionBy("k")
last_ten = by_key.orderBy("s").rowsBetween(-9, 0)
few = people.filter("k < 50")


@pandas_udf("first string, last string")
def split_names(s: pd.Series) -> pd.DataFrame:
    return s.str.split(" ", n=1, expand=True).set_axis(["first", "last"], axis=1)


@pandas_udf("int")
def oldest(ages: pd.Series) -> pd.Series:
    return ages.map(max)


@pandas_udf("double")
def all_plus_one(v: pd.Series) -> pd.Series:
    return v + 1


@pandas_udf("double")
def middle(v: pd.Series) -> float:
    return v.median()


@pandas_udf("double")
def average(v: pd.Series) -> float:
    return v.mean()


@pandas_udf("int")
def distinct(s: pd.Series) -> int:
    return s.nunique()


@pandas_udf("long")
def guests(ages: pd.Series) -> int:
    return sum(map(len, ages))


# %% row, strings, 2M rows
result = people.select(last_name("s").alias("r")).selectExpr("sum(pmod(hash(r), 1000))").first()
# %% row, arrays
result = people.select(adults("ages").alias("r")).selectExpr("sum(size(r))").first()
# %% row, 1M rows of 41 columns
result = wide.withColumn("r", plus_one("v")).selectExpr("sum(r) + sum(pmod(hash(*), 1000))").first()
# %% vector, strings to a struct
result = people.select(split_names("s").alias("r")).selectExpr("sum(pmod(hash(r), 1000))").first()
# %% vector, arrays
result = people.select(oldest("ages").alias("r")).selectExpr("sum(r)").first()
# %% vector, 1M rows of 41 columns
result = (
    wide.withColumn("r", all_plus_one("v")).selectExpr("sum(r) + sum(pmod(hash(*), 1000))").first()
)
# %% aggregate, numbers, 2,000 groups
result = people.groupBy("k").agg(middle("v").alias("r")).selectExpr("sum(r)").first()
# %% aggregate, strings
result = people.groupBy("k").agg(distinct("s").alias("r")).selectExpr("sum(r)").first()
# %% aggregate, arrays
result = people.groupBy("k").agg(guests("ages").alias("r")).selectExpr("sum(r)").first()
# %% aggregate, whole window
result = people.select(average("v").over(by_key).alias("r")).selectExpr("sum(r)").first()
# %% aggregate, sliding window, 50,000 rows
result = few.select(average("v").over(last_ten).alias("r")).selectExpr("sum(r)").first()
# %% row, in SQL
result = spark.sql("SELECT sum(plus_one(v)) FROM people")
result.show()
# %% check
print(*(result if isinstance(result, tuple) else result.first()))
