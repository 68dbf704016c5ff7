package kindling.grader.course;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kindling.grader.files.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random classes are named as each system names them, and every file must find its student. */
class NamesPropertyTest {
  private static final int TRIALS = 500;

  private record Work(String lmsId, boolean late, Set<String> paths) {}

  private final Random random = new Random(1);

  private String soup(int most, String... parts) {
    return Stream.generate(() -> parts[random.nextInt(parts.length)])
        .limit(random.nextInt(most + 1))
        .collect(Collectors.joining());
  }

  private String fileName() {
    return soup(5, "hw", "_", "1", "2027", "-2", " ", "(", "é", "LATE", ".", "\u2028", "\0")
        + "x"
        + List.of(".ipynb", ".IPYNB", ".ipynb.txt").get(random.nextInt(3));
  }

  private static List<Student> students(List<String> paths) {
    return Layout.students(
        paths.stream().map(path -> new Upload(path, InputStream::nullInputStream)).toList(), "hw");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Canvas", "Canvas and e-mail", "Moodle/", "Moodle_", "folders"})
  void everyFileFindsItsStudent(String system) {
    for (int trial = 0; trial < TRIALS; trial++) {
      Map<String, Work> expected = new HashMap<>();
      int attachment = random.nextInt(1_000_000);
      for (int id = 3 + random.nextInt(6); id > 0; id--) {
        boolean late = system.startsWith("Canvas") && random.nextBoolean();
        // Canvas leaves only the letters of a name, which may be none.
        String name = soup(3, "doe", "o_b", "é", "李", "x2");
        name = id == 1 ? "first" : system.startsWith("Canvas") ? name : "A " + name + "-O'B.";
        Work work = new Work(system.equals("folders") ? "" : "" + id, late, new HashSet<>());
        for (int files = 1 + random.nextInt(2); files > 0; files--) {
          String prefix =
              switch (system) {
                case "folders" -> name + "_" + id + "/";
                case "Moodle/" -> name + "_" + id + "_assignsubmission_file/";
                case "Moodle_" -> name + "_" + id + "_assignsubmission_file_";
                default -> name + (late ? "_LATE_" : "_") + id + "_" + attachment++ + "_";
              };
          work.paths.add(prefix + fileName());
        }
        expected.put(name + "_" + id, work);
      }
      if (system.endsWith("e-mail")) {
        expected.put("by e-mail", new Work("", false, Set.of("by e-mail.ipynb")));
      }

      List<String> paths = new ArrayList<>();
      expected.values().forEach(work -> paths.addAll(work.paths));
      Collections.shuffle(paths, random);
      Map<String, Work> found = new HashMap<>();
      for (Student student : students(paths)) {
        assertThat(student.files()).allMatch(Upload::isNotebook);
        Set<String> own = student.files().stream().map(Upload::path).collect(Collectors.toSet());
        found.put(student.name(), new Work(student.lmsId(), student.late(), own));
      }
      assertThat(found).isEqualTo(expected);
    }
  }

  /** marks.csv knows students by that key, so two who shared one would share their marks. */
  @Test
  void anyNotebookHasOneStudentAndNoTwoStudentsReadAlike() {
    for (int trial = 0; trial < TRIALS; trial++) {
      List<String> paths =
          Stream.generate(
                  () ->
                      soup(6, "a", "A", " ", "/", "_", "_1", "_LATE", "anon_", "_assignsubmission_")
                          + soup(1, "\n", "\\", "é", "e\u0301", "_2_3_")
                          + ".ipynb")
              .limit(8)
              .toList();
      List<Student> students = students(paths);
      assertThat(students.stream().flatMap(student -> student.files().stream()).map(Upload::path))
          .containsExactlyInAnyOrderElementsOf(paths);
      assertThat(students).map(student -> Text.key(student.name())).doesNotHaveDuplicates();
    }
  }
}
