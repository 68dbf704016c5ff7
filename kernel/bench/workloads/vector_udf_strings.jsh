var df = spark.range(0, (long) (5_000_000 * SCALE), 1, 4).selectExpr("concat('name ', id) as s").cache();
df.count();
var toUpper = vectorUdf("string", (StringColumn s) -> s.upperCase());
// %%
var result = df.select(toUpper.apply("s").as("s")).selectExpr("sum(pmod(hash(s), 1000))").first();
// %%
System.out.println(result);
