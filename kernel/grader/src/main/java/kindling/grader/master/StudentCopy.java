package kindling.grader.master;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import kindling.grader.files.Cell;
import kindling.grader.files.Cell.Role;
import kindling.grader.files.Notebook;
import kindling.grader.master.Master.Part;
import kindling.repl.Declaration;
import kindling.repl.JavaText;

/**
 * The notebook that students get.
 *
 * @param cells one for each of the master's, and so without the hints cell
 */
public record StudentCopy(Master master, List<Cell> cells) {
  /** The first line of the cell that carries the hints. */
  public static final String HINTS_HEADING =
      "// Run this cell to load the hints. They are encoded so that you do not read them by accident.";

  private static final Pattern CHECK = Pattern.compile("(?<![\\w.])check\\s*\\(");
  private static final String METADATA =
      """
      {"kernelspec": {"display_name": "Java (Spark)", "language": "java", "name": "kindling"},
       "language_info": {"name": "java"}}""";

  /**
   * Cuts the solutions and hidden tests: {@code StudentCopy.of(master, needed)}.
   *
   * @param needed what each answer declares and code that students get uses, by index. A helper
   *     that only solutions use gets no stub
   */
  public static StudentCopy of(Master master, Map<Integer, List<Declaration>> needed) {
    List<Cell> cells = new ArrayList<>();
    for (Part part : master.parts()) {
      Cell cell = new Cell(part.cell().json().deepCopy());
      cell.setSource(source(part, needed.getOrDefault(part.index(), List.of())));
      cell.clearOutputs();
      if (cell.id().isEmpty() || cells.stream().map(Cell::id).anyMatch(cell.id()::equals)) {
        // Not its position, which would name another cell once the master has changed.
        String id = cell.checksum().substring(0, 12);
        cell.json()
            .addProperty(
                "id", id + "-" + cells.stream().filter(other -> other.id().startsWith(id)).count());
      }
      if (cell.json().get("attachments") instanceof JsonObject images) {
        images
            .keySet()
            .removeIf(
                name ->
                    !cell.source()
                        .replace("%20", " ")
                        .contains("attachment:" + name.replace("%20", " ")));
      }
      if (part.role() != Role.PLAIN) {
        cell.metadata().addProperty("deletable", false);
        if (part.isLocked()) {
          cell.metadata().addProperty("editable", false);
        }
        cell.nbgrader().addProperty("cell_type", cell.type());
        cell.nbgrader().addProperty("checksum", cell.checksum());
      }
      cells.add(cell);
    }
    return new StudentCopy(master, cells);
  }

  private static String source(Part part, List<Declaration> needed) {
    String source = part.regions().visible();
    if (part.isAnswer()) {
      source = new Stubs(part, needed).source();
    } else if (part.role() == Role.TEST) {
      source = source.stripTrailing() + verdictLine(part, JavaText.mask(source));
    }
    if (!part.regions().hints().isEmpty()) {
      String comment = !part.cell().isCode() ? "\n" : source.startsWith("%%sql") ? "-- " : "// ";
      source =
          source.stripTrailing()
              + "\n%sStuck? Run hint(\"%s\") in a new cell.".formatted(comment, part.name());
    }
    return part.role() == Role.TEST ? source.strip() : source;
  }

  /**
   * JUnit's assertions pass in silence, which a student cannot tell from a cell that did nothing.
   */
  private static String verdictLine(Part test, String code) {
    if (code.isBlank()) {
      return "\n// This question's checks are hidden.";
    }
    if (CHECK.matcher(code).find()) {
      return "";
    }
    String verdict =
        test.regions().secretLines().isEmpty() ? "Passed." : "Passed. Grading adds hidden checks.";
    return (code.strip().matches("(?s).*[;}]") ? "" : "\n;")
        + "\nSystem.out.println(\"%s\");".formatted(verdict);
  }

  /** The whole file, with the hints in a cell before the first code: {@code copy.notebook()}. */
  public Notebook notebook() {
    List<JsonElement> all = new ArrayList<>(cells.stream().map(Cell::json).toList());
    List<Part> hinted =
        master.parts().stream().filter(part -> !part.regions().hints().isEmpty()).toList();
    if (!hinted.isEmpty()) {
      int firstCode = (int) cells.stream().takeWhile(cell -> !cell.isCode()).count();
      // Below the title, but not between a question and its answer.
      all.add(firstCode > 1 ? firstCode - 1 : firstCode, hints(hinted).json());
    }
    JsonArray array = new JsonArray();
    all.forEach(array::add);
    JsonObject json = new JsonObject();
    json.add("cells", array);
    JsonObject metadata = JsonParser.parseString(METADATA).getAsJsonObject();
    Edition.of(cells).writeTo(metadata);
    json.add("metadata", metadata);
    json.addProperty("nbformat", 4);
    json.addProperty("nbformat_minor", 5);
    return new Notebook(json);
  }

  private static Cell hints(List<Part> hinted) {
    StringBuilder source = new StringBuilder(HINTS_HEADING);
    for (Part part : hinted) {
      byte[] lines = String.join("\n", part.regions().hints()).getBytes(UTF_8);
      source.append(
          "\nloadHints(\"%s\", \"%s\");"
              .formatted(part.name(), Base64.getEncoder().encodeToString(lines)));
    }
    Cell cell = new Cell(new JsonObject());
    cell.json().addProperty("cell_type", "code");
    cell.json().addProperty("id", "kindling-hints");
    cell.metadata().addProperty("deletable", false);
    cell.metadata().addProperty("editable", false);
    cell.setSource(source.toString());
    cell.clearOutputs();
    return cell;
  }
}
