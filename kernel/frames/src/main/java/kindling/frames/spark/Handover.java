package kindling.frames.spark;

import com.google.common.collect.MapMaker;
import java.io.Serializable;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentMap;

/**
 * A reference that a task of a local master can follow back to the driver's own object, so data
 * need not be serialised to stay in one JVM. The object lives as long as the driver's reference.
 */
final class Handover<T> implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final ConcurrentMap<UUID, Object> LIVE = new MapMaker().weakValues().makeMap();

  private final UUID id = UUID.randomUUID();

  @SuppressWarnings("unused") // It keeps the weakly registered object alive.
  private final transient T value;

  Handover(T value) {
    this.value = value;
    LIVE.put(id, value);
  }

  @SuppressWarnings("unchecked") // The constructor put a T under this id.
  T get() {
    return (T) Objects.requireNonNull(LIVE.get(id), "The driver has let go of this task's data");
  }

  /** Makes any task that still runs fail when it next asks. */
  void withdraw() {
    LIVE.remove(id);
  }
}
