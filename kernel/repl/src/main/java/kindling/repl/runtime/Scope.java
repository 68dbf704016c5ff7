package kindling.repl.runtime;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.input.ClassLoaderObjectInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A function's copy of the notebook: the variables that it reaches and the versions of the code, as
 * they stood when it was made. The copy stays frozen as bytes, and each JVM or task that runs the
 * function thaws its own, so nothing that the function changes travels on.
 */
public final class Scope implements Serializable {
  private static final long serialVersionUID = 1;

  private final byte[] frozen;
  private final Object[] shared;
  private final Versions versions;
  private transient @Nullable ClassLoader loader;
  private transient @Nullable Thawed thawed;

  /** Stands in the frozen bytes for an object that must keep its identity: an accumulator, say. */
  public record Shared(int index) implements Serializable {}

  private record Copy(@Nullable Object value) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared, and read for every row.
  private record Thawed(@Nullable Object root, Object[] copies) {}

  /**
   * Wraps an object stream that holds its root (a lambda, a value or null), then each variable's
   * key and value, then null.
   */
  public Scope(byte[] frozen, List<Object> shared, Versions versions) {
    this.frozen = frozen;
    this.shared = shared.toArray();
    this.versions = versions;
  }

  Versions versions() {
    return versions;
  }

  /** This JVM's copy of the lambda or value that was frozen. */
  public @Nullable Object root() {
    return thawed().root;
  }

  @Nullable Object read(Slot variable) {
    Object[] copies = thawed().copies;
    if (variable.index() < copies.length && copies[variable.index()] instanceof Copy copy) {
      return copy.value;
    }
    throw TravelException.notCarried(variable.name());
  }

  private Thawed thawed() {
    // A race is safe: the fields of a record are final.
    Thawed ready = thawed;
    return ready != null ? ready : thaw();
  }

  private synchronized Thawed thaw() {
    if (thawed != null) {
      return thawed;
    }
    try (ObjectInputStream in = new Input()) {
      Object root = in.readObject();
      Map<String, Copy> copies = new HashMap<>();
      while (in.readObject() instanceof String key) {
        copies.put(key, new Copy(in.readObject()));
      }
      thawed = new Thawed(root, Slot.table(copies));
      return thawed;
    } catch (IOException | ClassNotFoundException e) {
      throw new TravelException("A function's copy of its variables could not be read: " + e, e);
    }
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    // The function may first run on a thread that does not know the executor's class loader.
    loader = Thread.currentThread().getContextClassLoader();
  }

  private final class Input extends ClassLoaderObjectInputStream {
    Input() throws IOException {
      super(
          Driver.instance != null ? Driver.instance.loader() : loader,
          new ByteArrayInputStream(frozen));
      enableResolveObject(true);
    }

    @Override
    protected Object resolveObject(Object object) {
      return object instanceof Shared reference ? shared[reference.index] : object;
    }
  }
}
