var df = spark.range(0, (long) (10_000_000 * SCALE), 1, 4).selectExpr("pmod(xxhash64(id), 10000) / 100 as v").cache();
df.count();
var plusOne = vectorUdf("double", (DoubleColumn v) -> v.add(1));
// %%
var result = df.select(plusOne.apply("v").as("v")).selectExpr("sum(v)").first();
// %%
System.out.println(result);
