// The twin reads these files, and fits only the first tenth of the disks.
int diskCount = Math.max(20, (int) (1000 * SCALE));
syntheticDisks(diskCount, 42).select("disk_id", "day", "free_gb").write().mode("overwrite").parquet(DATA + "/disks");
var disks = spark.read().parquet(DATA + "/disks").cache();
disks.count();
Table score(Row key, Frame disk) {
  var split = splitByTime(disk, "day", 7);
  return Frame.oneRow("disk_id", key.get(0),
      "linear", fitLinear(split.train(), "day", "free_gb").rmse(split.test()),
      "prophet", fitProphetStyle(split.train(), "day", "free_gb").rmse(split.test()));
}
// %%
Frame scores = toFrame(applyInFrames(disks.groupBy("disk_id"), (key, disk) -> score(key, disk), "disk_id int, linear double, prophet double"));
// %% check
assertEquals(diskCount, scores.dropMissing().rowCount());
Frame shared = scores.where(scores.intColumn("disk_id").isLessThan(diskCount / 10));
shared.writeArrow(Path.of(DATA, "scores.arrow"));
System.out.println(shared.rowCount() + " " + shared.doubleColumn("linear").sum());
