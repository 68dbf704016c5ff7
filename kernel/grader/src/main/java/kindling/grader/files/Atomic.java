package kindling.grader.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.output.CloseShieldOutputStream;

/**
 * Writes a file so that a reader, even after a kill, finds the old one or all of the new. A file
 * that is there keeps its mode and its group, and a link stays a link.
 */
public final class Atomic {
  private static final int LINK_LIMIT = 40;

  private Atomic() {}

  /** Writes UTF-8 and makes the folder if need be: {@code Atomic.write(file, "text")}. */
  public static void write(Path file, String text) throws IOException {
    write(file, out -> out.write(text.getBytes(UTF_8)));
  }

  /** The same for bytes: {@code Atomic.write(file, out -> Files.copy(source, out))}. */
  public static void write(Path name, IOConsumer<OutputStream> content) throws IOException {
    Path file = target(name);
    Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    Path draft = folder.resolve("." + UUID.randomUUID() + ".tmp");
    try {
      try (FileChannel channel = FileChannel.open(draft, CREATE_NEW, WRITE)) {
        copyAccess(file, draft);
        content.accept(CloseShieldOutputStream.wrap(Channels.newOutputStream(channel)));
        channel.force(false);
      }
      Files.move(draft, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Where the links lead, though there may be no file there yet. */
  private static Path target(Path name) throws IOException {
    Path file = name;
    for (int links = 0; Files.isSymbolicLink(file); links++) {
      if (links == LINK_LIMIT) {
        throw new FileSystemLoopException(name.toString());
      }
      file = file.resolveSibling(Files.readSymbolicLink(file));
    }
    return file;
  }

  private static void copyAccess(Path file, Path draft) throws IOException {
    PosixFileAttributeView access = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
    if (access != null && Files.exists(file)) {
      PosixFileAttributes old = Files.readAttributes(file, PosixFileAttributes.class);
      try {
        access.setGroup(old.group());
        access.setPermissions(old.permissions());
      } catch (FileSystemException notAllowed) {
        // The writer is not in that group, and must not pass its rights on to another.
        Set<PosixFilePermission> others = new HashSet<>(old.permissions());
        others.removeIf(right -> right.name().startsWith("GROUP"));
        access.setPermissions(others);
      }
    }
  }
}
