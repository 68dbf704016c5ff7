var triples = cacheNow(spark.table("triples"));
Table subtractMean(Frame g) {
  DoubleColumn v = g.doubleColumn("v");
  return g.assign("v", v.subtract(v.mean()));
}
Row centre(Dataset<Row> data, Column... keys) {
  return applyInFrames(data.groupBy(keys), g -> subtractMean(g), data.schema()).selectExpr("count(*)", "sum(abs(v))").first();
}
// %%
var result = centre(triples, col("k"));
// %% check
assertEquals(triples.count(), result.getLong(0));
System.out.println(centre(triples.filter("k % 50 = 0"), col("k")));
