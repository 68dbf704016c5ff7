package kindling.grader.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicTest {
  @TempDir Path folder;

  @Test
  void aFileKeepsItsModeAndALinkStaysALink() throws IOException {
    Path shared = folder.resolve("shared/marks.csv");
    Path link = Files.createSymbolicLink(folder.resolve("marks.csv"), Path.of("shared/marks.csv"));
    Atomic.write(link, "first");
    Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rw-rw----"));
    Atomic.write(link, "second");
    assertThat(link).isSymbolicLink();
    assertThat(shared).hasContent("second");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(shared)))
        .isEqualTo("rw-rw----");
  }
}
