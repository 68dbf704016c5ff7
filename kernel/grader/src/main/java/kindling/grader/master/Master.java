package kindling.grader.master;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import kindling.grader.files.Cell;
import kindling.grader.files.Cell.Role;
import kindling.grader.files.Notebook;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** A notebook with solutions and tests, whose metadata and markers are in order. */
public record Master(Path file, Notebook notebook, List<Part> parts) {
  /**
   * One cell.
   *
   * @param index its position, from 0
   */
  public record Part(int index, Cell cell, Regions regions) {
    /** What the cell is for: {@code part.role()}. */
    public Role role() {
      return cell.role();
    }

    /** Its grade id, or else its number: {@code part.name()}. */
    public String name() {
      return role() == Role.PLAIN ? "cell " + (index + 1) : cell.gradeId();
    }

    /** Whether it has points: {@code part.isGraded()}. */
    public boolean isGraded() {
      return role() == Role.TEST || role() == Role.WRITTEN || role() == Role.TASK;
    }

    /** Whether the student writes it: {@code part.isAnswer()}. */
    public boolean isAnswer() {
      return cell.isAnswer();
    }

    /**
     * Whether the master's text counts, whatever the student's copy has: {@code part.isLocked()}.
     */
    public boolean isLocked() {
      return !isAnswer() && role() != Role.PLAIN;
    }
  }

  /** Reads and checks a master: {@code Master.read(Path.of("solutions/udfs.ipynb"))}. */
  public static Master read(Path file) throws IOException {
    return of(file, Notebook.read(file));
  }

  /** Checks a notebook that has been read: {@code Master.of(file, notebook)}. */
  public static Master of(Path file, Notebook notebook) throws IOException {
    List<Part> parts = new ArrayList<>();
    Set<String> ids = new HashSet<>();
    for (Cell cell : notebook.cells()) {
      String place = "%s, cell %d".formatted(file, parts.size() + 1);
      Part part = new Part(parts.size(), cell, Regions.of(cell, place));
      String problem = problem(part, ids);
      if (problem != null) {
        throw new IOException(place + ": " + problem);
      }
      parts.add(part);
    }
    if (parts.stream().noneMatch(Part::isGraded)) {
      throw new IOException(
          file + " has no graded cell: none has nbgrader metadata with \"grade\": true.");
    }
    return new Master(file, notebook, List.copyOf(parts));
  }

  private static @Nullable String problem(Part part, Set<String> ids) {
    Cell cell = part.cell;
    if (part.role() == Role.PLAIN) {
      return part.regions.hints().isEmpty()
          ? null
          : "a HINT line needs a cell with a grade_id, such as the answer's.";
    }
    if (!cell.gradeId().matches("[\\w-]+")) {
      return "the grade_id \"%s\" must be letters, digits, _ or -.".formatted(cell.gradeId());
    }
    if (!ids.add(cell.gradeId().toLowerCase(Locale.ROOT))) {
      return "an earlier cell has the grade_id \"%s\" too.".formatted(cell.gradeId());
    }
    if (part.isGraded() && !(cell.points() >= 0 && Double.isFinite(cell.points()))) {
      return "a graded cell needs \"points\", a number of zero or more.";
    }
    if (!cell.isCode() && (part.role() == Role.TEST || part.role() == Role.ANSWER)) {
      return "a written answer needs both \"grade\" and \"solution\" to be true.";
    }
    return null;
  }

  /** The exercise's name: {@code master.name()}. */
  public String name() {
    return FilenameUtils.getBaseName(file.toString());
  }

  /** The cells that run: {@code master.code().size()}. */
  public List<Part> code() {
    return parts.stream().filter(part -> part.cell.isCode()).toList();
  }

  /** The cells that have points: {@code master.graded().size()}. */
  public List<Part> graded() {
    return parts.stream().filter(Part::isGraded).toList();
  }

  /** The most that a student can get: {@code master.points()}. */
  public double points() {
    return graded().stream().mapToDouble(part -> part.cell.points()).sum();
  }

  /** The folder of files that go with the exercise, if there is one: {@code master.data()}. */
  public @Nullable DataFolder data() throws IOException {
    Path data = file.toAbsolutePath().resolveSibling("data");
    return Files.isDirectory(data) ? DataFolder.read(data.toRealPath()) : null;
  }
}
