package kindling.grader.report;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.MustacheFactory;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import kindling.grader.files.Atomic;
import kindling.grader.files.Text;
import kindling.grader.master.Master;

/** Fills in the HTML pages. The templates escape every value. */
final class Templates {
  private static final MustacheFactory TEMPLATES =
      new DefaultMustacheFactory("kindling/grader/report");

  private Templates() {}

  static void render(Master master, String template, Map<String, ?> values, Path file)
      throws IOException {
    Map<String, ?> exercise =
        Map.of("exercise", master.name(), "points", Text.points(master.points()));
    Atomic.write(
        file,
        TEMPLATES
            .compile(template + ".html")
            .execute(new StringWriter(), new Object[] {exercise, values})
            .toString());
  }
}
