package kindling.grader.course;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kindling.grader.files.Notebook;
import kindling.grader.marking.Likeness;
import kindling.grader.master.StudentCopy;
import org.apache.commons.lang3.StringUtils;

/**
 * What one student handed in.
 *
 * @param notebooks those that are the exercise, by name, without their outputs
 * @param flags what the instructor should know of the files; with no notebook, why there is none
 */
public record Work(Student student, Map<String, Notebook> notebooks, List<String> flags) {
  private static final int NOTEBOOK_LIMIT = 50;

  /** Goes by content, whatever the files are called: {@code Work.read(student, exam.copy())}. */
  public static Work read(Student student, StudentCopy copy) {
    Work work = new Work(student, new LinkedHashMap<>(), new ArrayList<>());
    List<Upload> files = student.files().stream().filter(Upload::isNotebook).toList();
    if (files.size() > NOTEBOOK_LIMIT) {
      work.flags.add(
          "There are %d notebooks, and the limit is %d.".formatted(files.size(), NOTEBOOK_LIMIT));
    } else if (files.isEmpty() && !student.files().isEmpty()) {
      String names = String.join(", ", student.files().stream().map(Upload::name).toList());
      work.flags.add(
          "There is no notebook among the files: " + StringUtils.abbreviate(names, 300) + ".");
    } else {
      files.forEach(file -> work.add(file, copy, files.size() == 1));
    }
    return work;
  }

  /**
   * Joins what came in several folders or zips: {@code Work.of(student, bySource, flags, copy)}. A
   * notebook that came twice counts once.
   */
  public static Work of(
      Student student,
      Map<String, Map<String, Notebook>> bySource,
      List<String> flags,
      StudentCopy copy) {
    Work work = new Work(student, new LinkedHashMap<>(), new ArrayList<>(flags));
    bySource.forEach(
        (source, files) ->
            files.forEach(
                (path, notebook) -> {
                  String name =
                      bySource.size() > 1
                          ? source + "/" + path
                          : path.substring(path.indexOf('/') + 1);
                  if (!Likeness.of(copy, notebook).isSame()) {
                    work.flags.add(name + " is not this exercise.");
                  } else if (!work.notebooks.containsValue(notebook)) {
                    work.notebooks.putIfAbsent(
                        work.notebooks.containsKey(name) ? path : name, notebook);
                  }
                }));
    return work;
  }

  private void add(Upload file, StudentCopy copy, boolean isOnly) {
    Notebook notebook;
    try (InputStream bytes = file.content().get()) {
      notebook = Notebook.read(bytes, file.name());
    } catch (IOException e) {
      flags.add(String.valueOf(e.getMessage()));
      return;
    }
    if (!Likeness.of(copy, notebook).isSame()) {
      flags.add(file.name() + " is not this exercise.");
      return;
    }
    notebook.lighten();
    notebooks.put(file.path(), notebook);
    String name = copy.master().file().getFileName().toString();
    if (isOnly
        && student.lms() == Student.Lms.NONE
        && file.path().contains("/")
        && !file.name().equals(name)) {
      flags.add("%s was recognised as %s by its cells.".formatted(file.name(), name));
    }
  }
}
