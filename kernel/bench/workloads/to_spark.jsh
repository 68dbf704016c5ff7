long[] ids = LongStream.range(0, (long) (10_000_000 * SCALE)).toArray();
var table = Table.create(LongColumn.create("id", ids), DoubleColumn.create("v", LongStream.of(ids).mapToDouble(id -> id / 7.0).toArray()));
// %%
var result = toSpark(table).selectExpr("sum(id)", "sum(v)").first();
// %%
System.out.println(result);
