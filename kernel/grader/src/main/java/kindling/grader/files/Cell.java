package kindling.grader.files;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** A view of one cell's JSON. A field that is absent or of the wrong type reads as empty. */
public record Cell(JsonObject json) {
  /** What a cell is for, by its nbgrader metadata. */
  public enum Role {
    PLAIN,
    READ_ONLY,
    ANSWER,
    TEST,
    /** An answer that a person marks. */
    WRITTEN,
    /** Instructions for work that a person marks. */
    TASK
  }

  /** "code", "markdown" or "raw": {@code cell.type()}. */
  public String type() {
    return text(json.get("cell_type"));
  }

  /** Whether it runs: {@code cell.isCode()}. */
  public boolean isCode() {
    return type().equals("code");
  }

  /** The notebook format's id: {@code cell.id()}. */
  public String id() {
    return text(json.get("id"));
  }

  /** The text, with Unix line ends: {@code cell.source()}. */
  public String source() {
    return text(json.get("source")).replaceAll("\r\n?", "\n");
  }

  /** The text without the spaces that editors add or take away: {@code cell.trimmed()}. */
  public String trimmed() {
    return source().lines().map(String::stripTrailing).collect(Collectors.joining("\n")).strip();
  }

  /** Replaces the text: {@code cell.setSource("1 + 1")}. */
  public void setSource(String source) {
    json.add("source", lines(source));
  }

  /** The metadata, which is added if the cell has none: {@code cell.metadata().remove("tags")}. */
  public JsonObject metadata() {
    if (!(json.get("metadata") instanceof JsonObject)) {
      json.add("metadata", new JsonObject());
    }
    return json.getAsJsonObject("metadata");
  }

  /** nbgrader's part of the metadata: {@code cell.nbgrader().has("points")}. */
  public JsonObject nbgrader() {
    return json.get("metadata") instanceof JsonObject all
            && all.get("nbgrader") instanceof JsonObject own
        ? own
        : new JsonObject();
  }

  /** nbgrader's name for the cell: {@code cell.gradeId()}. */
  public String gradeId() {
    return text(nbgrader().get("grade_id"));
  }

  /** The points, or NaN if there is no such number: {@code cell.points()}. */
  public double points() {
    return nbgrader().get("points") instanceof JsonPrimitive points && points.isNumber()
        ? points.getAsDouble()
        : Double.NaN;
  }

  /** What the cell is for: {@code cell.role() == Role.TEST}. */
  public Role role() {
    if (flag("task")) {
      return Role.TASK;
    }
    if (flag("solution")) {
      return flag("grade") ? Role.WRITTEN : Role.ANSWER;
    }
    return flag("grade") ? Role.TEST : flag("locked") ? Role.READ_ONLY : Role.PLAIN;
  }

  /** Whether the student writes it: {@code cell.isAnswer()}. */
  public boolean isAnswer() {
    return role() == Role.ANSWER || role() == Role.WRITTEN;
  }

  private boolean flag(String name) {
    return new JsonPrimitive(true).equals(nbgrader().get(name));
  }

  /** Whether the author tagged the cell as one that shows an error: {@code cell.mayFail()}. */
  public boolean mayFail() {
    return hasTag("raises-exception");
  }

  /** Whether the cell has a tag: {@code cell.hasTag("skip-execution")}. */
  public boolean hasTag(String tag) {
    return metadata().get("tags") instanceof JsonArray tags
        && tags.contains(new JsonPrimitive(tag));
  }

  /** nbgrader's checksum of the cell as it now stands: {@code cell.checksum()}. */
  public String checksum() {
    boolean locked = !flag("solution") && (flag("grade") || flag("locked"));
    String flags = python(flag("grade")) + python(flag("solution")) + python(locked);
    return DigestUtils.md5Hex(
        source() + type() + flags + gradeId() + (flag("grade") ? String.valueOf(points()) : ""));
  }

  /**
   * Whether the cell is as some release left it, by its own checksum: {@code cell.isAsReleased()}.
   */
  public boolean isAsReleased() {
    return text(nbgrader().get("checksum")).equals(checksum());
  }

  /** Makes a code cell one that has not run: {@code cell.clearOutputs()}. */
  public void clearOutputs() {
    metadata().remove("execution");
    if (isCode()) {
      json.add("outputs", new JsonArray());
      json.add("execution_count", null);
    }
  }

  private static String python(boolean value) {
    return value ? "True" : "False";
  }

  /** Text as Jupyter stores it: {@code Cell.lines("a\nb")}. */
  public static JsonArray lines(String text) {
    JsonArray lines = new JsonArray();
    Arrays.stream(text.split("(?<=\n)")).filter(line -> !line.isEmpty()).forEach(lines::add);
    return lines;
  }

  /** Reads a string, or a list of lines: {@code Cell.text(output.get("text"))}. */
  public static String text(@Nullable JsonElement value) {
    if (value instanceof JsonArray lines) {
      return lines.asList().stream().map(Cell::text).collect(Collectors.joining());
    }
    return value instanceof JsonPrimitive text ? text.getAsString() : "";
  }
}
