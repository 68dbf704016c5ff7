package kindling.frames;

import org.apache.spark.sql.Dataset;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/** Keeps a Dataset cached until it is closed: {@code try (var scope = cacheScope(df)) { ... }}. */
public final class CacheScope<T> implements AutoCloseable {
  private final Dataset<T> dataset;
  private final StorageLevel before;
  private boolean closed;

  /** Caches at a level, or at the session's default if it is null. */
  CacheScope(Dataset<T> dataset, @Nullable StorageLevel level) {
    if (level != null && !level.isValid()) {
      throw new FrameException(
          "That storage level stores nothing. To drop a cache, use unpersist().");
    }
    this.dataset = dataset;
    before = dataset.storageLevel();
    try {
      persist(level);
      dataset.count();
    } catch (Throwable e) {
      close();
      throw e;
    }
  }

  /** The cached Dataset: {@code scope.dataset().count()}. */
  public Dataset<T> dataset() {
    return dataset;
  }

  /**
   * Drops the cache, unless the Dataset was cached before the scope opened: {@code scope.close()}.
   */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      persist(before);
    }
  }

  /** Spark ignores a request to cache at a second level, so the first has to go. */
  private void persist(@Nullable StorageLevel level) {
    StorageLevel current = dataset.storageLevel();
    if (level == null) {
      if (!current.isValid()) {
        dataset.cache();
      }
    } else if (!level.equals(current)) {
      dataset.unpersist(true);
      if (level.isValid()) {
        dataset.persist(level);
      }
    }
  }
}
