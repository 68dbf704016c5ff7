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
import org.jspecify.annotations.Nullable;
import scala.Option;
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
      if (rdd(cached) instanceof RDD<?> rdd) {
        rdds.remove(rdd.id());
        entries.add(measure(name(cached), rdd, stores));
      } else {
        entries.add(entry(name(cached), builder.storageLevel(), 0, 0, 0));
      }
    }
    for (RDD<?> rdd : rdds.values()) {
      entries.add(measure(name(rdd), rdd, stores));
    }
    return entries;
  }

  /** The name under which {@link #list} shows an RDD. */
  public static String name(SparkSession session, int rddId) {
    for (CachedData cached : datasets(session)) {
      if (rdd(cached) instanceof RDD<?> rdd && rdd.id() == rddId) {
        return name(cached);
      }
    }
    Option<RDD<?>> rdd = session.sparkContext().getPersistentRDDs().get(rddId);
    return rdd.isEmpty() ? "RDD " + rddId : name(rdd.get());
  }

  private static String name(CachedData cached) {
    return cached
        .cachedRepresentation()
        .cacheBuilder()
        .tableName()
        .getOrElse(() -> "Dataset" + Arrays.toString(cached.plan().schema().fieldNames()));
  }

  private static String name(RDD<?> rdd) {
    return rdd.name() == null ? "RDD " + rdd.id() : rdd.name();
  }

  /** The accessor would build the RDD, and that can run jobs. */
  private static @Nullable Object rdd(CachedData cached) {
    return Privates.read(
        cached.cachedRepresentation().cacheBuilder(),
        CachedRDDBuilder.class,
        "_cachedColumnBuffers");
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
