// The rows, then for each column how many values it has and the sum of their sizes.
double size(Object value) {
  if (value instanceof Number number) return number.doubleValue();
  if (value instanceof Instant time) return time.getEpochSecond();
  return value instanceof List<?> list ? list.size() : value.toString().length();
}
// %% 100 rows
Frame result = toFrame(spark.read().parquet(DATA + "/short"));
// %% 10M rows
Frame result = toFrame(spark.read().parquet(DATA + "/long"));
// %% CSV, 2M rows
Frame result = toFrame(spark.read().schema("id long, k long, v double, s string").csv(DATA + "/csv"));
// %% cached, 5M rows
Frame result = toFrame(spark.table("facts"));
// %% a join, 5M rows
Frame result = toFrame(spark.table("facts").join(spark.table("names"), "k"));
// %% check
System.out.println(result.rowCount());
for (String name : result.columnNames()) {
  var sizes = result.objectColumn(name).asList().stream().filter(Objects::nonNull).mapToDouble(v -> size(v)).summaryStatistics();
  System.out.println(sizes.getCount() + " " + sizes.getSum());
}
