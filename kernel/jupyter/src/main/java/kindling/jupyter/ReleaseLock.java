package kindling.jupyter;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the installer from deleting a release that a kernel or a command still runs from. Each of
 * them shares a lock, which needs no right to write and ends with its process.
 */
public final class ReleaseLock {
  private static final String FILE = "lock";

  private static @Nullable FileChannel held;

  private ReleaseLock() {}

  /** Marks this JVM's release as in use: {@code ReleaseLock.hold()}. */
  public static void hold() {
    try {
      held = FileChannel.open(Path.of(System.getProperty("kindling.home"), FILE), READ);
      held.tryLock(0, Long.MAX_VALUE, true);
    } catch (IOException notInstalledOrConfined) {
      // Nothing upgrades a copy that is not installed, and the grader holds a confined kernel's.
    }
  }

  /** Ends this JVM's own use: {@code ReleaseLock.letGo()}. */
  public static void letGo() throws IOException {
    if (held != null) {
      held.close();
    }
  }

  /** Whether a process uses a release that this JVM does not: {@code ReleaseLock.isHeld(old)}. */
  public static boolean isHeld(Path release) throws IOException {
    try (FileChannel lock = FileChannel.open(release.resolve(FILE), WRITE)) {
      return lock.tryLock() == null;
    } catch (NoSuchFileException halfInstalled) {
      return false;
    }
  }
}
