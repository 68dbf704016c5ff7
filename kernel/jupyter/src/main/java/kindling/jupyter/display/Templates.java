package kindling.jupyter.display;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.MustacheFactory;
import java.io.StringWriter;
import java.util.Map;

/** The HTML templates beside this class. They escape every value. */
final class Templates {
  private static final MustacheFactory FACTORY =
      new DefaultMustacheFactory("kindling/jupyter/display");

  private Templates() {}

  static String render(String name, Map<String, ?> values) {
    return FACTORY.compile(name + ".html").execute(new StringWriter(), values).toString();
  }
}
