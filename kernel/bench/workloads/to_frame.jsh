// Synthetic trips with the 18 columns of New York's taxi records. The twin reads the same files.
String pick(int seed, int n) { return "int(pmod(xxhash64(id, %d), %d))".formatted(seed, n); }
spark.range(0, (long) (7_600_000 * SCALE), 1, 4)
    .selectExpr(
        pick(1, 2) + " + 1 as VendorID",
        "timestamp_seconds(1546300800 + " + pick(2, 2678400) + ") as pickup",
        "timestamp_seconds(1546300800 + " + pick(2, 2678400) + " + " + pick(3, 3600) + ") as dropoff",
        pick(4, 7) + " as passenger_count",
        pick(5, 2000) + " / 100 as trip_distance",
        pick(6, 6) + " + 1 as RatecodeID",
        "if(" + pick(7, 200) + " = 0, 'Y', 'N') as store_and_fwd_flag",
        pick(8, 265) + " + 1 as PULocationID",
        pick(9, 265) + " + 1 as DOLocationID",
        pick(10, 4) + " + 1 as payment_type",
        pick(11, 120) + " / 2 as fare_amount",
        pick(12, 3) + " / 2 as extra",
        "0.5d as mta_tax",
        pick(13, 1000) + " / 100 as tip_amount",
        "if(" + pick(14, 20) + " = 0, 5.76d, 0d) as tolls_amount",
        "0.3d as improvement_surcharge",
        pick(15, 8000) + " / 100 as total_amount",
        "if(" + pick(16, 3) + " = 0, 2.5d, null) as congestion_surcharge")
    .write()
    .mode("overwrite")
    .parquet(DATA + "/taxi");
// %%
Frame trips = toFrame(spark.read().parquet(DATA + "/taxi"));
// %%
System.out.println(trips.rowCount() + " " + trips.stringColumn("store_and_fwd_flag").countOccurrences("Y"));
for (var column : trips.numericColumns()) System.out.println(column.sum());
for (var column : trips.instantColumns()) System.out.println(column.asList().stream().mapToLong(Instant::getEpochSecond).sum());
