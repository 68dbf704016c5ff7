// The rows, then for each column how many values it has and the sum of their sizes.
double size(Object value) {
  if (value instanceof Number number) return number.doubleValue();
  if (value instanceof Instant time) return time.getEpochSecond();
  return value instanceof List<?> list ? list.size() : value.toString().length();
}
// %% 200 columns, 200,000 rows
Frame result = toFrame(spark.read().parquet(DATA + "/wide"));
// %% nulls, 5M rows
Frame result = toFrame(spark.read().parquet(DATA + "/nulls"));
// %% few distinct strings, 5M rows
Frame result = toFrame(spark.read().parquet(DATA + "/few"));
// %% distinct strings, 5M rows
Frame result = toFrame(spark.read().parquet(DATA + "/many"));
// %% timestamps, 5M rows
Frame result = toFrame(spark.read().parquet(DATA + "/times"));
// %% decimals, 2M rows
Frame result = toFrame(spark.read().parquet(DATA + "/decimals"));
// %% arrays, 2M rows
Frame result = toFrame(spark.read().parquet(DATA + "/arrays"));
// %% check
System.out.println(result.rowCount());
for (String name : result.columnNames()) {
  var sizes = result.objectColumn(name).asList().stream().filter(Objects::nonNull).mapToDouble(v -> size(v)).summaryStatistics();
  System.out.println(sizes.getCount() + " " + sizes.getSum());
}
