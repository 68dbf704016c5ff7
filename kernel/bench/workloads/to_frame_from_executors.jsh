
// %% 5M rows
Frame result = toFrame(spark.read().parquet(DATA + "/remote"));
// %% check
System.out.println(result.rowCount() + " " + result.doubleColumn("v").sum() + " " + result.stringColumn("s").countUnique());
