package kindling.grader.course;

import java.io.InputStream;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOSupplier;

/**
 * A file that was handed in.
 *
 * @param path with slashes, inside the folder or zip of submissions
 */
public record Upload(String path, IOSupplier<InputStream> content) {
  static final Pattern NOTEBOOK_ENDING = Pattern.compile("(?i)\\.ipynb(\\.txt|\\.json)?\\z");

  /** The last part of the path: {@code upload.name()}. */
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Whether it is named as a notebook is, or as a browser renames one. */
  boolean isNotebook() {
    return NOTEBOOK_ENDING.matcher(path).find();
  }
}
