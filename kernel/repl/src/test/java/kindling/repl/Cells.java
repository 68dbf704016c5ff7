package kindling.repl;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import kindling.repl.runtime.Names;

/** One REPL for all tests, as a JVM has only one. Tests declare their own names afresh. */
final class Cells implements Host {
  static final Cells SHARED = new Cells();

  final Repl repl;
  private final List<String> notes = new ArrayList<>();
  private int count;

  private Cells() {
    try {
      Path classes = Files.createTempDirectory(Path.of("target"), "cells").toAbsolutePath();
      repl = new Repl(new Repl.Loader(classes), this);
      repl.preload(
          List.of(
              "java.util.*",
              "java.util.function.*",
              "java.util.stream.*",
              "org.apache.spark.api.java.function.MapFunction"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (CompileError | ExecutionException e) {
      throw new AssertionError(e);
    }
  }

  /**
   * Runs one cell to a line. After {@code ==>} comes the cell's whole result, or after {@code ~~>}
   * a part of its notes or error. A cell with neither must show nothing.
   */
  static void check(String script) {
    for (String line : script.lines().toList()) {
      String[] parts = line.split(" +(==>|~~>) ", 2);
      String shown = SHARED.show(parts[0]);
      if (line.contains("~~>")) {
        assertThat(shown).as(parts[0]).contains(parts[1]);
      } else {
        assertThat(shown).as(parts[0]).isEqualTo(parts.length > 1 ? parts[1] : "");
      }
    }
  }

  Result run(String code) throws CompileError, ExecutionException {
    repl.runner().reset();
    return repl.run(Source.of("In[" + ++count + "]", code));
  }

  String lastCell() {
    return "In[" + count + "]";
  }

  String show(String code) {
    notes.clear();
    try {
      Result result = run(code);
      if (result != null) {
        notes.add(repl.runner().call(() -> String.valueOf(result.value())));
      }
    } catch (CompileError e) {
      notes.add("CompileError: " + e.getMessage());
    } catch (ExecutionException e) {
      String explained = repl.explain(e.getCause());
      notes.add(explained != null ? explained : Names.asWritten(e.getCause().toString()));
    }
    return String.join("\n", notes);
  }

  @Override
  public void beforeStatement(Set<String> classNames) {}

  @Override
  public void cancelWork() {}

  @Override
  public void note(String line) {
    notes.add(line);
  }

  @Override
  public boolean isData(Object value) {
    return false;
  }

  @Override
  public Object portable(Object value) {
    return value;
  }
}
