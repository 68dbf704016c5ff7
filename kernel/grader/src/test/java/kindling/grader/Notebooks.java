package kindling.grader;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import kindling.grader.files.Cell;
import kindling.grader.files.Notebook;
import kindling.grader.master.Master;

/** Builds cells and masters for tests. */
public final class Notebooks {
  private static final Gson GSON = new Gson();

  private Notebooks() {}

  private static Cell cell(String type, String source, Map<String, ?> metadata) {
    return new Cell(
        GSON.toJsonTree(Map.of("cell_type", type, "source", source, "metadata", metadata))
            .getAsJsonObject());
  }

  public static Cell code(String source) {
    return cell("code", source, Map.of());
  }

  public static Cell markdown(String source) {
    return cell("markdown", source, Map.of());
  }

  public static Cell answer(String id, String source) {
    return cell("code", source, Map.of("nbgrader", Map.of("grade_id", id, "solution", true)));
  }

  public static Cell test(String id, double points, String source) {
    return cell(
        "code",
        source,
        Map.of("nbgrader", Map.of("grade_id", id, "grade", true, "points", points)));
  }

  public static Cell written(String id, double points, String source) {
    return cell(
        "markdown",
        source,
        Map.of(
            "nbgrader", Map.of("grade_id", id, "grade", true, "solution", true, "points", points)));
  }

  public static Cell withId(String id, Cell cell) {
    cell.json().addProperty("id", id);
    return cell;
  }

  public static Notebook notebook(Cell... cells) {
    JsonObject json = new JsonObject();
    json.add("cells", GSON.toJsonTree(Stream.of(cells).map(Cell::json).toList()));
    return new Notebook(json);
  }

  public static Master master(Cell... cells) throws IOException {
    return Master.of(Path.of("hw.ipynb"), notebook(cells));
  }
}
