package kindling.jupyter.display;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import java.awt.image.RenderedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import javax.imageio.ImageIO;
import kindling.jupyter.errors.UserError;
import kindling.repl.runtime.Names;
import org.apache.commons.io.FilenameUtils;
import org.apache.spark.sql.Dataset;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** How each kind of value is shown. */
public final class Values {
  private static final int TEXT_LIMIT = 100_000;
  private static final Map<String, String> IMAGE_TYPES =
      Map.of("png", "image/png", "jpg", "image/jpeg", "jpeg", "image/jpeg", "gif", "image/gif");

  private Values() {}

  /** Runs a job if the value is a Dataset. */
  public static DisplayData render(@Nullable Object value) {
    if (value instanceof DisplayData ready) {
      return ready;
    }
    if (value instanceof Displayable shown) {
      return shown.display();
    }
    if (value instanceof Dataset<?> data) {
      return Tables.of(data).display();
    }
    if (value instanceof Table table) {
      return Tables.of(table).display();
    }
    if (value instanceof Column<?> column) {
      return Tables.of(Table.create(column)).display();
    }
    if (value instanceof RenderedImage image) {
      return image("image/png", png(image));
    }
    String text = text(value);
    return new DisplayData(
        text.length() <= TEXT_LIMIT
            ? text
            : "%s\n[Cut at %,d of %,d characters.]"
                .formatted(text.substring(0, TEXT_LIMIT), TEXT_LIMIT, text.length()));
  }

  /** As {@code toString}, but an array shows its elements and a notebook class its own name. */
  public static String text(@Nullable Object value) {
    if (value instanceof String string) {
      return string;
    }
    String inBrackets = Arrays.deepToString(new Object[] {value});
    return Names.asWritten(inBrackets.substring(1, inBrackets.length() - 1));
  }

  /** Types as a notebook writes them: without the packages of Java, Spark, Tablesaw or Kindling. */
  public static String withoutPackages(String text) {
    return text.replaceAll(
        "\\b(?:java|org|tech|scala|kindling)\\.(?:[a-z0-9]+\\.)*(?=[A-Z]|functions\\.)", "");
  }

  /** A PNG, JPEG, GIF or SVG file. */
  public static DisplayData image(Path file) throws IOException {
    String extension = FilenameUtils.getExtension(file.toString()).toLowerCase(Locale.ROOT);
    if (extension.equals("svg")) {
      DisplayData data = new DisplayData("[image]");
      data.putSVG(Files.readString(file));
      return data;
    }
    String type = IMAGE_TYPES.get(extension);
    if (type == null) {
      throw new UserError(file + " is not named as a PNG, JPEG, GIF or SVG image.");
    }
    return image(type, Files.readAllBytes(file));
  }

  private static DisplayData image(String type, byte[] bytes) {
    DisplayData data = new DisplayData("[image]");
    data.putData(type, Base64.getEncoder().encodeToString(bytes));
    return data;
  }

  private static byte[] png(RenderedImage image) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      ImageIO.write(image, "png", bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** A line from the kernel that is neither a result nor an error. */
  public static DisplayData note(String line) {
    return both(line, Templates.render("display/note.html", Map.of("line", line)));
  }

  /** A link that opens in a new tab. */
  public static DisplayData link(String label, String address) {
    return both(
        label + ": " + address,
        Templates.render("display/link.html", Map.of("label", label, "address", address)));
  }

  /** One output in its two forms. */
  public static DisplayData both(String text, String html) {
    DisplayData data = new DisplayData(text);
    data.putHTML(html);
    return data;
  }
}
