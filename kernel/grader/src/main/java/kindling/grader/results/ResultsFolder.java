package kindling.grader.results;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import kindling.grader.master.Master;

/** A results folder that one run of the grader has taken for itself. */
public final class ResultsFolder implements Closeable {
  private final Path path;
  private final Master master;
  private final FileChannel lock;

  /**
   * Makes the folder if need be: {@code new ResultsFolder(out, master)}.
   *
   * @throws IOException if it is another exercise's, or in use
   */
  public ResultsFolder(Path path, Master master) throws IOException {
    this.path = path;
    this.master = master;
    Identity.require(path, master);
    if (!Files.exists(path)) {
      Files.createDirectories(Objects.requireNonNull(path.toAbsolutePath().getParent()));
      Files.createDirectory(path);
      if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
      }
    }
    lock =
        FileChannel.open(Files.createDirectories(progressFolder()).resolve("lock"), CREATE, WRITE);
    if (lock.tryLock() == null) {
      lock.close();
      throw new IOException("Another kindling grade is writing to " + path + ".");
    }
  }

  private Path progressFolder() {
    return path.resolve(".progress");
  }

  /**
   * The runs that are done: {@code results.progress(limits, List.of(data))}.
   *
   * @param settings what affects marks, apart from files
   * @param inputs files and folders that affect marks
   */
  public Progress progress(Object settings, List<Path> inputs) throws IOException {
    return new Progress(progressFolder(), settings, inputs);
  }

  /** The students of earlier runs: {@code results.register().all()}. */
  public Register register() throws IOException {
    return new Register(path);
  }

  /** marks.csv as it now stands: {@code results.manualMarks(List.of("ann", "bo"))}. */
  public ManualMarks manualMarks(List<String> students) throws IOException {
    return new ManualMarks(path.resolve("marks.csv"), master, students);
  }

  /** Notes that the folder is this exercise's: {@code results.claim()}. */
  public void claim() throws IOException {
    Identity.of(master).write(path);
  }

  /** Lets another run have the folder: {@code results.close()}. */
  @Override
  public void close() throws IOException {
    lock.close();
  }
}
