package kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkFolderTest {
  @TempDir Path course;
  @TempDir Path work;

  private static void write(Path folder, String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  @Test
  void solutionsAndHiddenFilesStayBehind() throws IOException {
    write(course, "notebooks/a.ipynb", "a");
    write(course, "notebooks/.ipynb_checkpoints/a.ipynb", "old");
    write(course, "solutions/a.ipynb", "answers");
    assertThat(WorkFolder.update(course, work).copied())
        .containsExactly(Path.of("notebooks/a.ipynb"));
  }

  @Test
  void aNewCourseReplacesOnlyUntouchedFiles() throws IOException {
    write(course, "untouched", "1");
    write(course, "changed", "1");
    write(course, "deleted", "1");
    write(course, "there before", "1");
    write(work, "there before", "mine");
    WorkFolder.update(course, work);
    write(work, "changed", "mine");
    Files.delete(work.resolve("deleted"));
    assertThat(WorkFolder.update(course, work).copied()).containsExactly(Path.of("deleted"));

    write(course, "untouched", "2");
    write(course, "changed", "2");
    assertThat(WorkFolder.update(course, work).kept()).contains(Path.of("changed"));
    assertThat(work.resolve("untouched")).hasContent("2");
    assertThat(work.resolve("changed")).hasContent("mine");
    assertThat(work.resolve("there before")).hasContent("mine");
  }

  @Test
  void aWorkFolderInsideTheCourseIsNotCopiedIntoItself() throws IOException {
    write(course, "a", "1");
    WorkFolder.update(course, course.resolve("mine"));
    assertThat(WorkFolder.update(course, course.resolve("mine")).copied()).isEmpty();
  }
}
