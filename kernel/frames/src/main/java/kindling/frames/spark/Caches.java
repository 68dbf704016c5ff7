package kindling.frames.spark;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.CacheManager;
import org.apache.spark.sql.execution.CachedData;
import org.apache.spark.sql.execution.columnar.CachedRDDBuilder;
import org.apache.spark.storage.BlockStatus;
import org.apache.spark.storage.RDDBlockId;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.storage.StorageLevelMapper;
import org.apache.spark.storage.StorageStatus;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Lists and drops what a Spark application has cached. */
public final class Caches {
  private Caches() {}

  /**
   * One row for each cached Dataset or RDD: name, level, bytes in memory and on disk, and share. It
   * asks the block manager, which is up to date at once, unlike the listeners behind Spark's UI.
   */
  public static List<Row> list(SparkSession session) {
    SparkContext context = Plans.classic(session).sparkContext();
    StorageStatus[] stores = context.env().blockManager().master().getStorageStatus();
    Map<Object, RDD<?>> rdds =
        new TreeMap<>(CollectionConverters.asJava(context.getPersistentRDDs()));
    List<Row> entries = new ArrayList<>();
    for (CachedData cached : datasets(session)) {
      CachedRDDBuilder builder = cached.cachedRepresentation().cacheBuilder();
      String name =
          builder
              .tableName()
              .getOrElse(() -> "Dataset" + Arrays.toString(cached.plan().schema().fieldNames()));
      // The accessor would build the RDD, and that can run jobs.
      if (Privates.read(builder, CachedRDDBuilder.class, "_cachedColumnBuffers")
          instanceof RDD<?> rdd) {
        rdds.remove(rdd.id());
        entries.add(measure(name, rdd, stores));
      } else {
        entries.add(entry(name, builder.storageLevel(), 0, 0, 0));
      }
    }
    for (RDD<?> rdd : rdds.values()) {
      entries.add(measure(rdd.name() == null ? "RDD " + rdd.id() : rdd.name(), rdd, stores));
    }
    return entries;
  }

  /** Drops everything and waits until it is gone. A local checkpoint stays: it is the only copy. */
  public static void dropAll(SparkSession session) {
    SparkContext context = Plans.classic(session).sparkContext();
    datasets(session)
        .forEach(cached -> cached.cachedRepresentation().cacheBuilder().clearCache(true));
    session.catalog().clearCache();
    for (RDD<?> rdd : CollectionConverters.asJava(context.getPersistentRDDs()).values()) {
      if (!rdd.isLocallyCheckpointed()) {
        rdd.unpersist(true);
      }
    }
  }

  private static List<CachedData> datasets(SparkSession session) {
    CacheManager manager = Plans.classic(session).sharedState().cacheManager();
    Object all = Objects.requireNonNull(Privates.read(manager, CacheManager.class, "cachedData"));
    return Lists.reverse(Scala.list((Seq<?>) all).stream().map(CachedData.class::cast).toList());
  }

  private static Row measure(String name, RDD<?> rdd, StorageStatus[] stores) {
    Set<Integer> stored = new HashSet<>();
    long memory = 0;
    long disk = 0;
    for (StorageStatus store : stores) {
      for (var block : CollectionConverters.asJava(store.rddBlocks()).entrySet()) {
        BlockStatus status = block.getValue();
        if (block.getKey() instanceof RDDBlockId id
            && id.rddId() == rdd.id()
            && status.isCached()) {
          stored.add(id.splitIndex());
          memory += status.memSize();
          disk += status.diskSize();
        }
      }
    }
    int partitions = rdd.getNumPartitions();
    double share = partitions == 0 ? 1 : (double) stored.size() / partitions;
    return entry(name, rdd.getStorageLevel(), memory, disk, share);
  }

  private static Row entry(String name, StorageLevel level, long memory, long disk, double share) {
    String levelName =
        Arrays.stream(StorageLevelMapper.values())
            .map(Enum::name)
            .filter(known -> StorageLevel.fromString(known).equals(level))
            .findFirst()
            .orElseGet(level::description);
    return RowFactory.create(name, levelName, memory, disk, share);
  }
}
