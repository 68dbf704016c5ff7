package kindling.grader.files;

import com.google.gson.FormattingStyle;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A notebook file. It keeps the JSON, so that what the grader does not know about is not lost. */
public record Notebook(JsonObject json) {
  /** The most cells that a notebook may have. */
  public static final int CELL_LIMIT = 1000;

  private static final Gson AS_JUPYTER =
      new GsonBuilder()
          .setFormattingStyle(FormattingStyle.PRETTY.withIndent(" "))
          .disableHtmlEscaping()
          .serializeNulls()
          .create();

  /** Reads a file: {@code Notebook.read(Path.of("udfs.ipynb"))}. */
  public static Notebook read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException(file + " is a folder, not a notebook.");
    }
    try (InputStream bytes = Files.newInputStream(file)) {
      return read(bytes, file.toString());
    }
  }

  /** Reads a stream that messages call {@code name}: {@code Notebook.read(bytes, "hw1.ipynb")}. */
  public static Notebook read(InputStream bytes, String name) throws IOException {
    JsonElement json;
    try {
      json = JsonParser.parseString(Text.read(bytes, name));
    } catch (JsonParseException e) {
      String where =
          ExceptionUtils.getRootCause(e)
              .toString()
              .replaceFirst("(?s).*?( at line \\d+).*|.*", "$1");
      throw new IOException(
          "%s is not a notebook: its JSON is broken or cut short%s.".formatted(name, where), e);
    }
    if (!(json instanceof JsonObject root
        && root.get("cells") instanceof JsonArray cells
        && cells.asList().stream().allMatch(JsonElement::isJsonObject))) {
      throw new IOException(
          name
              + (json.isJsonNull()
                  ? " is empty."
                  : " is not a notebook of format 4: it has no list of cells."));
    }
    if (cells.size() > CELL_LIMIT) {
      throw new IOException(
          "%s has %d cells, and the limit is %d.".formatted(name, cells.size(), CELL_LIMIT));
    }
    return new Notebook(root);
  }

  /**
   * The file itself, or the notebooks directly in a folder: {@code
   * Notebook.in(Path.of("solutions"))}.
   */
  public static List<Path> in(Path fileOrFolder) throws IOException {
    if (!Files.isDirectory(fileOrFolder)) {
      return List.of(fileOrFolder);
    }
    try (Stream<Path> files = Files.list(fileOrFolder)) {
      return files.filter(file -> isNamed(file.getFileName().toString())).sorted().toList();
    }
  }

  /** Whether a file's name is a notebook's: {@code Notebook.isNamed("HW1.IPYNB")}. */
  public static boolean isNamed(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".ipynb") && !name.startsWith(".");
  }

  /** Views of the cells, in order: {@code notebook.cells().get(0).source()}. */
  public List<Cell> cells() {
    return json.getAsJsonArray("cells").asList().stream()
        .map(cell -> new Cell(cell.getAsJsonObject()))
        .toList();
  }

  /** Takes out the outputs and pictures, which are most of its size: {@code notebook.lighten()}. */
  public void lighten() {
    for (Cell cell : cells()) {
      cell.clearOutputs();
      cell.json().remove("attachments");
    }
    if (json.get("metadata") instanceof JsonObject metadata) {
      metadata.remove("widgets");
    }
  }

  /** Saves the notebook as Jupyter would: {@code notebook.write(file)}. */
  public void write(Path file) throws IOException {
    Atomic.write(file, AS_JUPYTER.toJson(sorted(json)) + "\n");
  }

  private static JsonElement sorted(JsonElement element) {
    if (element instanceof JsonObject object) {
      JsonObject copy = new JsonObject();
      new TreeMap<>(object.asMap()).forEach((key, value) -> copy.add(key, sorted(value)));
      return copy;
    }
    if (element instanceof JsonArray array) {
      JsonArray copy = new JsonArray();
      array.forEach(item -> copy.add(sorted(item)));
      return copy;
    }
    return element;
  }
}
