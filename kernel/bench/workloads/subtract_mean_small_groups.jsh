var df = spark.range(0, (long) (300_000 * SCALE), 1, 4).selectExpr("id div 30 as id", "pmod(xxhash64(id), 10000) / 100 as v").cache();
df.count();
Table subtractMean(Frame g) {
  DoubleColumn v = g.doubleColumn("v");
  return g.assign("v", v.subtract(v.mean()));
}
// %%
var result = applyInFrames(df.groupBy("id"), g -> subtractMean(g), df.schema()).selectExpr("count(*)", "sum(id)", "sum(abs(v))").first();
// %%
System.out.println(result);
