package kindling.jupyter.display;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/**
 * A drawing with no background, in colours that read on both of JupyterLab's themes.
 *
 * @param description stands for the drawing in plain text
 * @param caption a line under it, or nothing
 */
public record Picture(String svg, String description, String caption) implements Displayable {
  /** For a chart's series, in the order that they are used. */
  public static final List<String> COLOURS =
      List.of(
          "#3b82d6", "#e8802a", "#2fa572", "#b065c9", "#c9a227", "#22a7b8", "#e0699c", "#8a9a3a",
          "#a9714b", "#7477e8", "#d9534f", "#8c96a3");

  /** XML has no way to write these, and a browser shows nothing of a file that holds one. */
  private static final String NOT_XML = "[\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}&&[^\\n\\t]]";

  /** Replaces what an SVG file cannot hold. */
  public Picture {
    svg = svg.replaceAll(NOT_XML, "\uFFFD");
  }

  /** The HTML form. */
  public String html() {
    String base64 = Base64.getEncoder().encodeToString(svg.getBytes(UTF_8));
    return Templates.render(
        "display/picture.html",
        Map.of("base64", base64, "description", description, "caption", caption));
  }

  @Override
  public DisplayData display() {
    return Values.both(("[" + description + "]\n" + caption).strip(), html());
  }
}
