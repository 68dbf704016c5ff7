package kindling.grader.course;

import java.util.List;
import org.apache.commons.lang3.StringUtils;

/**
 * Someone in the class, or a group that handed in together.
 *
 * @param name what the results call them; no two students share one
 * @param lms the system that named their files
 * @param lmsId the number at the end of the name, which is that system's; empty if there is none
 * @param late whether Canvas marked the work as late
 */
public record Student(String name, Lms lms, String lmsId, boolean late, List<Upload> files) {
  /** A system that names files in its own way. */
  public enum Lms {
    NONE,
    CANVAS,
    MOODLE
  }

  /** Someone who is known only by a row of results: {@code Student.named("Jane Doe_123")}. */
  public static Student named(String name) {
    String id = name.matches("(?s).+_\\d+") ? StringUtils.substringAfterLast(name, "_") : "";
    return new Student(name, Lms.NONE, id, false, List.of());
  }

  /** The same student with other files: {@code student.with(List.of())}. */
  public Student with(List<Upload> others) {
    return new Student(name, lms, lmsId, late, others);
  }

  String nameWithoutId() {
    return lmsId.isEmpty() ? name : StringUtils.substringBeforeLast(name, "_");
  }
}
