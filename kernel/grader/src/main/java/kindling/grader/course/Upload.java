package kindling.grader.course;

import java.io.InputStream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.IOSupplier;

/**
 * A file that was handed in.
 *
 * @param path with slashes, inside the folder or zip of submissions
 */
public record Upload(String path, IOSupplier<InputStream> content) {
  /** The last part of the path: {@code upload.name()}. */
  public String name() {
    return FilenameUtils.getName(path);
  }
}
