package kindling.grader.master;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.gson.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kindling.grader.files.Cell;
import kindling.grader.files.Notebook;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The cells that a student was given. The master may have been corrected since, and this tells the
 * instructor's changes from the student's. A release carries its edition in its metadata.
 *
 * @param digests of each cell's text, by the cell's id; none if the edition is unknown
 */
public record Edition(Map<String, String> digests) {
  /** What is known when a notebook carries no edition and there is no class to compare it with. */
  public static final Edition UNKNOWN = new Edition(Map.of());

  private static final String OWNER = "kindling";
  private static final String KEY = "released";

  static Edition of(List<Cell> cells) {
    Map<String, String> digests = new LinkedHashMap<>();
    cells.forEach(cell -> digests.put(cell.id(), digest(cell)));
    return new Edition(digests);
  }

  private static String digest(Cell cell) {
    return DigestUtils.sha256Hex(cell.trimmed()).substring(0, 12);
  }

  void writeTo(JsonObject metadata) {
    JsonObject released = new JsonObject();
    digests.forEach(released::addProperty);
    JsonObject own = new JsonObject();
    own.add(KEY, released);
    metadata.add(OWNER, own);
  }

  /** The edition that a notebook carries, if it does: {@code Edition.in(work, Edition.UNKNOWN)}. */
  public static Edition in(Notebook work, Edition otherwise) {
    if (!(work.json().get("metadata") instanceof JsonObject metadata
        && metadata.get(OWNER) instanceof JsonObject own
        && own.get(KEY) instanceof JsonObject released)) {
      return otherwise;
    }
    Map<String, String> digests = new LinkedHashMap<>();
    released.asMap().forEach((id, digest) -> digests.put(id, Cell.text(digest)));
    return new Edition(digests);
  }

  /**
   * The cells that most of a class has, for releases that carry no edition, such as nbgrader's:
   * {@code Edition.commonTo(notebooks)}.
   */
  public static Edition commonTo(List<Notebook> notebooks) {
    // Students who write the same text give it cells of different ids.
    Multiset<Map.Entry<String, String>> cells = HashMultiset.create();
    for (Notebook notebook : notebooks) {
      List<Cell> fixed =
          notebook.cells().stream()
              .filter(cell -> !cell.isAnswer() && !cell.id().isEmpty())
              .toList();
      of(fixed).digests.forEach((id, digest) -> cells.add(Map.entry(id, digest)));
    }
    Map<String, String> digests = new LinkedHashMap<>();
    cells.forEachEntry(
        (cell, count) -> {
          if (count > 1 && 2 * count > notebooks.size()) {
            digests.put(cell.getKey(), cell.getValue());
          }
        });
    return new Edition(digests);
  }

  /** Whether a student's cell has a text that was released: {@code edition.hasText(cell)}. */
  public boolean hasText(Cell cell) {
    return digests.containsValue(digest(cell));
  }

  /** Whether a cell of today's release came after this one: {@code edition.predates(cell)}. */
  public boolean predates(Cell released) {
    return !digests.isEmpty() && !digests.containsKey(released.id()) && !hasText(released);
  }
}
