package kindling.jupyter.magics;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.spi.ToolProvider;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import kindling.frames.vector.Words;
import kindling.jupyter.Scratch;
import kindling.jupyter.display.Values;
import kindling.jupyter.errors.UserError;
import kindling.jupyter.spark.SessionInternals;
import kindling.jupyter.spark.SparkService;
import kindling.repl.Repl;
import kindling.repl.Result;
import kindling.repl.Runner.Work;
import kindling.repl.Source;
import org.jspecify.annotations.Nullable;

/** {@code %classpath} and {@code %maven}: add jars to later cells and to executors. */
final class Libraries {
  private final Shell shell;
  private final SparkService spark;
  private final Scratch scratch;
  private final List<Path> added = new ArrayList<>();

  Libraries(Shell shell, SparkService spark, Scratch scratch) {
    this.shell = shell;
    this.spark = spark;
    this.scratch = scratch;
  }

  @Nullable Result classPath(Source arguments, Source body) throws ExecutionException {
    List<String> paths = Magic.words(arguments);
    if (paths.isEmpty()) {
      List<String> lines = added.stream().map(Path::toString).toList();
      return new Result(lines.isEmpty() ? "Nothing has been added." : String.join("\n", lines));
    }
    Repl repl = shell.repl();
    repl.references().report("%classpath " + paths, arguments, repl.givens().isGivenCell());
    return add(
        () -> {
          List<Path> entries = new ArrayList<>();
          for (String path : paths) {
            entries.addAll(matches(path));
          }
          if (entries.stream().anyMatch(added::contains)) {
            shell.display(
                Values.note("Added before. To load code that has changed, restart the kernel."));
          }
          return entries;
        });
  }

  @Nullable Result maven(Source arguments, Source body) throws ExecutionException {
    List<String> coordinates = Magic.words(arguments);
    if (coordinates.isEmpty()
        || !coordinates.stream().allMatch(c -> c.matches("[^:,]+:[^:,]+:[^:,]+"))) {
      throw new UserError(
          "Write %maven GROUP:ARTIFACT:VERSION, such as %maven org.jsoup:jsoup:1.18.3");
    }
    return add(
        () -> {
          try {
            return SessionInternals.resolve(shell.spark(), coordinates);
          } catch (UserError noSpark) {
            throw noSpark;
          } catch (RuntimeException e) {
            throw new UserError(
                "Could not get %s: %s\nCheck the spelling and the network. For another repository: %%spark spark.jars.repositories=URL"
                    .formatted(String.join(" ", coordinates), e.getMessage()));
          }
        });
  }

  private @Nullable Result add(Work<List<Path>> find) throws ExecutionException {
    List<Path> jars =
        shell.call(
            () -> {
              List<Path> fresh = find.run().stream().filter(jar -> !added.contains(jar)).toList();
              List<Path> copies = new ArrayList<>();
              for (Path jar : fresh) {
                // Spark keeps jars by file name and drops a second of the same name.
                String name =
                    (added.size() + copies.size())
                        + "-"
                        + jar.toFile().getName().replaceAll("\\.jar$|[^\\w.-]", "_")
                        + ".jar";
                copies.add(Files.copy(asJar(jar), scratch.folder("added").resolve(name)));
              }
              spark.addJars(copies);
              added.addAll(fresh);
              return copies;
            });
    if (!jars.isEmpty()) {
      shell.repl().addToClassPath(jars);
      shell.display(Values.note("Added " + Words.count(jars.size(), "jar") + "."));
    }
    return null;
  }

  /** A path, or the files that a pattern in its last part matches. */
  private static List<Path> matches(String path) throws IOException {
    File pattern = new File(path);
    if (!pattern.getName().contains("*")) {
      return List.of(existing(path, "%classpath PATH"));
    }
    Path folder = existing(pattern.getParent() == null ? "." : pattern.getParent(), "");
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, pattern.getName())) {
      files.forEach(found::add);
    }
    found.removeIf(file -> !file.toString().endsWith(".jar"));
    if (found.isEmpty()) {
      throw new UserError("No jar matches " + path + ".");
    }
    return found.stream().sorted().toList();
  }

  static Path existing(String path, String usage) {
    if (path.isEmpty()) {
      throw new UserError("Write " + usage + ".");
    }
    String home = System.getProperty("user.home");
    Path file =
        Path.of(path.startsWith("~/") ? home + path.substring(1) : path)
            .toAbsolutePath()
            .normalize();
    if (!Files.exists(file)) {
      throw new UserError("There is no " + file + ".");
    }
    return file;
  }

  /** Executors take only jars, so a folder is packed as it now stands. */
  private Path asJar(Path entry) throws IOException {
    if (!Files.isDirectory(entry)) {
      try {
        new ZipFile(entry.toFile()).close();
      } catch (ZipException e) {
        throw new UserError(entry + " is not a jar. To run a file of Java source, use %load.");
      }
      return entry;
    }
    Path jar = Files.createTempFile(scratch.folder("added"), "classes", ".jar");
    String[] arguments = {"cf", jar.toString(), "-C", entry.toString(), "."};
    if (ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.out, arguments) != 0) {
      throw new UserError(entry + " could not be packed for executors.");
    }
    return jar;
  }
}
