package kindling.grader.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.text.Normalizer;
import java.util.Locale;

/** Reads, compares and writes the small pieces of text that the grader deals in. */
public final class Text {
  /** The most that a notebook or a sheet may take. */
  public static final int LIMIT_MB = 20;

  /** What some editors put at the start of a file. */
  static final String BYTE_ORDER_MARK = "\uFEFF";

  private Text() {}

  /** Reads no more than the limit, whatever size the source claims to have. */
  static String read(InputStream source, String name) throws IOException {
    byte[] bytes = source.readNBytes((LIMIT_MB << 20) + 1);
    if (bytes.length > LIMIT_MB << 20) {
      throw new IOException("%s is over the limit of %d MB.".formatted(name, LIMIT_MB));
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new IOException(
          name + " is not UTF-8 text. Save it again as UTF-8 (in Excel, \"CSV UTF-8\").", e);
    }
  }

  /**
   * The same for names that differ only in case, spacing or how accents are stored: {@code
   * key("José ")}.
   */
  public static String key(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFKC)
        .replaceAll("\\s+", " ")
        .strip()
        .toLowerCase(Locale.ROOT);
  }

  /**
   * Points with no trailing zeros, and none of the noise of adding doubles: {@code points(2.50)}.
   */
  public static String points(double points) {
    return BigDecimal.valueOf(points)
        .setScale(4, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }
}
