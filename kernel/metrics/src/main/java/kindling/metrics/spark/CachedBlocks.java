package kindling.metrics.spark;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import kindling.metrics.Stage.CacheUse;
import org.apache.spark.SparkContext;
import org.apache.spark.storage.BlockUpdatedInfo;
import org.apache.spark.storage.RDDBlockId;

/** Which partitions are cached where, as of the event that the listener has reached. */
final class CachedBlocks {
  private record Place(int partition, String executor) {}

  private record Size(long memory, long disk) {}

  private final Map<Integer, Map<Place, Size>> rdds = new HashMap<>();

  /** Starts from what the block managers hold now. */
  CachedBlocks(SparkContext context) {
    if (context.getPersistentRDDs().isEmpty()) {
      return;
    }
    for (var store : context.env().blockManager().master().getStorageStatus()) {
      asJava(store.rddBlocks())
          .forEach(
              (block, status) ->
                  update(
                      new BlockUpdatedInfo(
                          store.blockManagerId(),
                          block,
                          status.storageLevel(),
                          status.memSize(),
                          status.diskSize())));
    }
  }

  void update(BlockUpdatedInfo update) {
    if (update.blockId() instanceof RDDBlockId block) {
      Place place = new Place(block.splitIndex(), update.blockManagerId().executorId());
      Map<Place, Size> blocks = rdds.computeIfAbsent(block.rddId(), id -> new HashMap<>());
      if (update.storageLevel().isValid()) {
        // A block that moves to disk reports the memory that it has left.
        long memory = update.storageLevel().useMemory() ? update.memSize() : 0;
        blocks.put(place, new Size(memory, update.diskSize()));
      } else {
        blocks.remove(place);
      }
      if (blocks.isEmpty()) {
        dropRdd(block.rddId());
      }
    }
  }

  void dropRdd(int rdd) {
    rdds.remove(rdd);
  }

  void dropExecutor(String executor) {
    rdds.values().forEach(blocks -> blocks.keySet().removeIf(at -> at.executor.equals(executor)));
  }

  int stored(int rdd) {
    return (int) blocks(rdd).map(block -> block.getKey().partition).distinct().count();
  }

  CacheUse measure(CacheUse use) {
    return new CacheUse(
        use.rdd(),
        use.name(),
        use.hit(),
        use.wantsMemory(),
        use.partitions(),
        stored(use.rdd()),
        blocks(use.rdd()).mapToLong(block -> block.getValue().memory).sum(),
        blocks(use.rdd()).mapToLong(block -> block.getValue().disk).sum());
  }

  private Stream<Map.Entry<Place, Size>> blocks(int rdd) {
    return rdds.getOrDefault(rdd, Map.of()).entrySet().stream();
  }
}
