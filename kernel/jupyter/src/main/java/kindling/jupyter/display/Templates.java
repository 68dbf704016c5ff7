package kindling.jupyter.display;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.MustacheFactory;
import java.io.StringWriter;
import java.util.Map;

/** The HTML and SVG templates among the kernel's resources. They escape every value. */
public final class Templates {
  private static final MustacheFactory FACTORY = new DefaultMustacheFactory("kindling/jupyter");

  private Templates() {}

  /** Fills one in: {@code Templates.render("display/note.html", Map.of("line", "Done"))}. */
  public static String render(String file, Map<String, ?> values) {
    return FACTORY.compile(file).execute(new StringWriter(), values).toString();
  }
}
