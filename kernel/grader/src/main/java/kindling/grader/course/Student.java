package kindling.grader.course;

import java.util.List;

/**
 * Someone in the class.
 *
 * @param name what the results call them; no two students share one
 * @param lmsId Canvas's user id or Moodle's participant id; empty if there is none
 * @param late whether Canvas marked the work as late
 */
public record Student(String name, String lmsId, boolean late, List<Upload> files) {}
