package kindling.grader.course;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kindling.grader.course.Student.Lms;
import kindling.grader.files.Text;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Tells from the names of files whose they are. */
public final class Layout {
  static final Pattern MOODLE = Pattern.compile("([^/]*?)(?:_(\\d+))?_assignsubmission_");
  private static final Pattern CANVAS =
      Pattern.compile("([^/]*?)(_LATE|_late)?_(\\d+)_(?:(\\d+_[^/]+)|text\\.html|link\\.html)");
  private static final Pattern CANVAS_ANONYMOUS =
      Pattern.compile("(LATE_)?(anon_[A-Za-z0-9]+)_(?:\\d+_[^/]+|text\\.html|link\\.html)");
  private static final Pattern OTHER_WORK =
      Pattern.compile("(?i)\\.(zip|rar|7z|tar(\\.gz)?|tgz|html?|pdf|docx?|odt|java|jsh|py)\\z");

  private Layout() {}

  /**
   * Groups files by student, whatever the case of the name: {@code
   * Layout.students(submissions.entries(), "hw1")}.
   *
   * @param assignment the name of the master's folder, by which nbgrader files an assignment
   */
  public static List<Student> students(List<Upload> entries, String assignment) {
    boolean canvas = isCanvas(entries);
    Pattern own = Pattern.compile("(?s)[^/]+/" + Pattern.quote(assignment) + "/.*");
    boolean nbgrader =
        entries.stream()
            .anyMatch(
                entry ->
                    own.matcher(entry.path()).matches() && entry.name().equals("timestamp.txt"));
    Map<String, Student> students = new TreeMap<>();
    for (Upload entry : entries) {
      Student owner = owner(Normalizer.normalize(entry.path(), Normalizer.Form.NFC), canvas);
      if (owner != null) {
        Student student =
            students.merge(
                Text.key(owner.name()),
                owner,
                (known, again) ->
                    new Student(
                        known.name(),
                        known.lms(),
                        known.lmsId(),
                        known.late() || again.late(),
                        known.files()));
        if (!entry.path().endsWith("/") && (!nbgrader || own.matcher(entry.path()).matches())) {
          student.files().add(entry);
        }
      }
    }
    return List.copyOf(students.values());
  }

  /**
   * Names such as hw_2026_01_ann.ipynb look like Canvas's, but there users' ids vary, and a file's
   * id has one name, though a group's members share it. Work that came some other way may have been
   * put among them.
   */
  private static boolean isCanvas(List<Upload> entries) {
    List<Upload> notebooks = entries.stream().filter(Upload::isNotebook).toList();
    List<Matcher> names =
        notebooks.stream()
            .map(entry -> CANVAS.matcher(entry.path()))
            .filter(Matcher::matches)
            .toList();
    long people = names.stream().map(name -> name.group(1)).distinct().count();
    List<String> files = names.stream().map(name -> name.group(4)).distinct().toList();
    long users = names.stream().map(name -> name.group(3)).distinct().count();
    return (names.size() == notebooks.size() || (people > 1 && 2 * names.size() > notebooks.size()))
        && files.stream().map(file -> StringUtils.substringBefore(file, "_")).distinct().count()
            == files.size()
        && (users >= Math.min(2, names.size())
            || names.stream().allMatch(name -> name.group(2) != null));
  }

  private static @Nullable Student owner(String path, boolean canvas) {
    Matcher name = MOODLE.matcher(path);
    if (name.lookingAt()) {
      // Those who are in no group hand in as one that has no number.
      return name.group(2) == null
          ? student(name.group(1), Lms.MOODLE, "", false)
          : student(name.group(1) + "_" + name.group(2), Lms.MOODLE, name.group(2), false);
    }
    if (name.usePattern(CANVAS_ANONYMOUS).matches()) {
      return student(name.group(2), Lms.NONE, "", name.group(1) != null);
    }
    if (canvas && name.usePattern(CANVAS).matches()) {
      return student(
          name.group(1) + "_" + name.group(3), Lms.CANVAS, name.group(3), name.group(2) != null);
    }
    if (path.contains("/")) {
      return student(path.substring(0, path.indexOf('/')), Lms.NONE, "", false);
    }
    // Someone's work in a form that cannot be graded still needs a row.
    return name.usePattern(Upload.NOTEBOOK_ENDING).find(0) || name.usePattern(OTHER_WORK).find(0)
        ? student(path.substring(0, name.start()), Lms.NONE, "", false)
        : null;
  }

  private static Student student(String name, Lms lms, String lmsId, boolean late) {
    return new Student(name, lms, lmsId, late, new ArrayList<>());
  }
}
