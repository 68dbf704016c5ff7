var readings = spark.table("readings");
var rates = spark.range(2000).selectExpr("id as k", "1 + id / 1000 as rate");
Table subtractMean(Frame g) {
  DoubleColumn v = g.doubleColumn("v");
  return g.assign("v", v.subtract(v.mean()));
}
Row centre(Dataset<Row> data, Column... keys) {
  return applyInFrames(data.groupBy(keys), g -> subtractMean(g), data.schema()).selectExpr("count(*)", "sum(abs(v))").first();
}
Table convert(Frame left, Frame right) {
  return left.assign("v", left.doubleColumn("v").multiply(right.doubleColumn("rate").get(0)));
}
// %% 10 groups, 5M rows
var result = centre(readings.select("ten", "v"), col("ten"));
// %% 200 string keys
var result = centre(readings.select("site", "v"), col("site"));
// %% 2,000 compound keys
var result = centre(readings.select("site", "ten", "v"), col("site"), col("ten"));
// %% 70% of rows in one group
var result = centre(readings.select("skewed", "v"), col("skewed"));
// %% cogroup, 2,000 keys
var result = applyInFrames(readings.select("k", "v").groupBy("k"), rates.groupBy("k"), (l, r) -> convert(l, r), "k long, v double").selectExpr("sum(v)").first();
// %% no groups (mapInFrames)
var result = mapInFrames(readings.select("k", "v"), b -> b.where(b.doubleColumn("v").isGreaterThan(50)), "k long, v double").selectExpr("sum(v)").first();
// %% check
System.out.println(result);
