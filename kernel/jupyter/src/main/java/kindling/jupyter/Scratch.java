package kindling.jupyter;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's private folder, which the launcher makes, and its log. Nothing is written to the
 * notebook's own folder. A lock tells a running kernel's folder from a killed one's.
 */
public final class Scratch {
  private static final String LOCK = "lock";
  private static final Duration LOGS_KEPT = Duration.ofDays(7);

  private final Path root;
  private final Path log;

  @SuppressWarnings("UnusedVariable") // The lock lasts as long as its channel.
  private @Nullable FileChannel held;

  Scratch(Path root, Path log) {
    this.root = root;
    this.log = log;
  }

  /** The file that Spark and the kernel log to. */
  public Path log() {
    return log;
  }

  /** A folder inside, made if need be. */
  public Path folder(String name) {
    try {
      return Files.createDirectories(root.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Where the notebook's classes go. */
  public Path classes() {
    return folder("classes");
  }

  /** Marks the folder as in use until this process ends. */
  void claim() throws IOException {
    // Locked before it has its name, or another kernel could find it unlocked.
    Path unnamed = root.resolve(LOCK + ".new");
    held = FileChannel.open(unnamed, CREATE_NEW, WRITE);
    held.lock();
    Files.move(unnamed, root.resolve(LOCK));
  }

  void delete() {
    try {
      PathUtils.deleteDirectory(root);
    } catch (IOException | UncheckedIOException stillWrittenTo) {
      // The next kernel sweeps it.
    }
  }

  /** Deletes old logs and what killed kernels left, and returns how many others are running. */
  int sweep() throws IOException {
    int running = 0;
    try (DirectoryStream<Path> others = Files.newDirectoryStream(root.getParent(), "kindling.*")) {
      for (Path other : others) {
        running += !other.equals(root) && isRunningElseDelete(other) ? 1 : 0;
      }
    }
    try (DirectoryStream<Path> logs = Files.newDirectoryStream(log.getParent(), "kernel-*")) {
      for (Path old : logs) {
        if (PathUtils.isOlder(old, Instant.now().minus(LOGS_KEPT))) {
          Files.deleteIfExists(old);
        }
      }
    }
    return running;
  }

  private boolean isRunningElseDelete(Path other) {
    try {
      if (!Files.isDirectory(other, NOFOLLOW_LINKS)
          || !Files.getOwner(other, NOFOLLOW_LINKS).equals(Files.getOwner(root))) {
        return false;
      }
      try (FileChannel lock = FileChannel.open(other.resolve(LOCK), WRITE)) {
        if (lock.tryLock() == null) {
          return true;
        }
      }
      PathUtils.deleteDirectory(other);
    } catch (IOException | UncheckedIOException notAKernelOrJustSwept) {
      // Leave it.
    }
    return false;
  }
}
