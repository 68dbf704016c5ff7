var people = spark.table("people");
var wide = spark.table("wide");
var lastName = udf("string", (String s) -> s.substring(s.indexOf(' ') + 1));
var adults = udf("array<int>", (List<Integer> ages) -> ages.stream().filter(a -> a >= 18).toList());
var plusOne = udf("double", (Double v) -> v + 1);
var splitNames = vectorUdf("first string, last string", (StringColumn s) -> Frame.split(s, " ", "first", "last"));
var oldest = vectorUdf("int", (ObjectColumn<List<Integer>> ages) ->
    IntColumn.create("oldest", ages.asList().stream().mapToInt(Collections::max).toArray()));
var allPlusOne = vectorUdf("double", (DoubleColumn v) -> v.add(1));
var middle = aggregateUdf("double", (DoubleColumn v) -> v.median());
var average = aggregateUdf("double", (DoubleColumn v) -> v.mean());
var distinct = aggregateUdf("int", (StringColumn s) -> s.countUnique());
var guests = aggregateUdf("long", (ObjectColumn<List<Integer>> ages) -> ages.asList().stream().mapToLong(List::size).sum());
plusOne.register("plus_one");
var byKey = Window.partitionBy("k");
var lastTen = byKey.orderBy("s").rowsBetween(-9, 0);
var few = people.filter("k < 50");
// %% row, strings, 2M rows
var result = people.select(lastName.apply("s").as("r")).selectExpr("sum(pmod(hash(r), 1000))").first();
// %% row, arrays
var result = people.select(adults.apply("ages").as("r")).selectExpr("sum(size(r))").first();
// %% row, 1M rows of 41 columns
var result = wide.withColumn("r", plusOne.apply("v")).selectExpr("sum(r) + sum(pmod(hash(*), 1000))").first();
// %% vector, strings to a struct
var result = people.select(splitNames.apply("s").as("r")).selectExpr("sum(pmod(hash(r), 1000))").first();
// %% vector, arrays
var result = people.select(oldest.apply("ages").as("r")).selectExpr("sum(r)").first();
// %% vector, 1M rows of 41 columns
var result = wide.withColumn("r", allPlusOne.apply("v")).selectExpr("sum(r) + sum(pmod(hash(*), 1000))").first();
// %% aggregate, numbers, 2,000 groups
var result = people.groupBy("k").agg(middle.apply("v").as("r")).selectExpr("sum(r)").first();
// %% aggregate, strings
var result = people.groupBy("k").agg(distinct.apply("s").as("r")).selectExpr("sum(r)").first();
// %% aggregate, arrays
var result = people.groupBy("k").agg(guests.apply("ages").as("r")).selectExpr("sum(r)").first();
// %% aggregate, whole window
var result = people.select(average.apply("v").over(byKey).as("r")).selectExpr("sum(r)").first();
// %% aggregate, sliding window, 50,000 rows
var result = few.select(average.apply("v").over(lastTen).as("r")).selectExpr("sum(r)").first();
// %% row, in SQL
%%sql result
SELECT sum(plus_one(v)) FROM people
// %% check
System.out.println((Object) result instanceof Dataset<?> query ? query.first() : result);
