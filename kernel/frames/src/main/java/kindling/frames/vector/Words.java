package kindling.frames.vector;

import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** How error messages and tables write values, counts and sizes. */
public final class Words {
  private static final int LONGEST_VALUE = 80;

  private Words() {}

  /** Writes "10,000" in every locale. */
  public static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** Writes "1 row" or "10,000 rows". */
  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Writes "1.5 GB", in powers of 1,024 as Spark's settings are. */
  public static String bytes(long bytes) {
    int power = Math.min(4, (63 - Long.numberOfLeadingZeros(Math.max(bytes, 1))) / 10);
    return power == 0
        ? count(bytes, "byte")
        : String.format(
            Locale.ROOT, "%.1f %cB", bytes / Math.pow(1024, power), "KMGT".charAt(power - 1));
  }

  /** Writes "85 ms", "1.2 s" or "3 min 20 s". */
  public static String millis(long millis) {
    if (millis < 1000) {
      return millis + " ms";
    }
    return millis < 60_000
        ? String.format(Locale.ROOT, "%.1f s", millis / 1000.0)
        : String.format(Locale.ROOT, "%,d min %d s", millis / 60_000, millis / 1000 % 60);
  }

  /** Writes a value for a message: text in quotes, and anything long cut short. */
  public static String value(@Nullable Object value) {
    String text = text(value);
    String cut = text.length() > LONGEST_VALUE ? text.substring(0, LONGEST_VALUE) + "..." : text;
    return value instanceof CharSequence ? '"' + cut + '"' : cut;
  }

  /** Writes "group id = 3" for a key that has a schema. */
  public static String group(Row key) {
    return key.size() == 0
        ? "group of all rows"
        : IntStream.range(0, key.size())
            .mapToObj(i -> key.schema().fieldNames()[i] + " = " + value(key.get(i)))
            .collect(Collectors.joining(", ", "group ", ""));
  }

  /** Writes a value in full. */
  public static String text(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    }
    return value instanceof BigDecimal decimal ? decimal.toPlainString() : String.valueOf(value);
  }

  /** Names the class of a value as a student would, which for a list is just "List". */
  public static String className(Object value) {
    for (Class<?> known : List.of(List.class, Map.class, Row.class)) {
      if (known.isInstance(value)) {
        return known.getSimpleName();
      }
    }
    return value.getClass().getSimpleName();
  }
}
