Frame sales = toFrame(spark.table("sales"));
Frame rates = toFrame(spark.range(5000).selectExpr("id as k", "id / 9 as rate"));
// %% filter, 5M rows
Frame result = sales.where(sales.doubleColumn("v").isGreaterThan(500));
// %% assign
Frame result = sales.assign("w", sales.doubleColumn("v").multiply(2));
// %% sort
Frame result = sales.sortOn("v");
// %% mean by text
Frame result = sales.summarize("v", mean).by("s");
// %% merge
Frame result = sales.merge(rates, "k");
// %% value counts
Frame result = sales.valueCounts("k");
// %% check
System.out.println(result.rowCount());
for (var column : result.numericColumns()) System.out.println(column.sum());
