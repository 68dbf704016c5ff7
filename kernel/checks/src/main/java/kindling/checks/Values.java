package kindling.checks;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Writes a cell's value as text in which different values never look the same. */
final class Values {
  private Values() {}

  /** For people. */
  static String show(@Nullable Object value) {
    return write(
        value,
        number -> number instanceof BigDecimal exact ? exact.toPlainString() : number.toString());
  }

  /** The value with each number written by the caller, in order. */
  static String write(@Nullable Object value, Function<Number, String> numbers) {
    if (value instanceof Number number) {
      return numbers.apply(number);
    }
    if (value instanceof String text) {
      return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
    if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof List<?> items) {
      return items.stream().map(item -> write(item, numbers)).collect(joining(", ", "[", "]"));
    }
    if (value instanceof Row struct) {
      return IntStream.range(0, struct.size())
          .mapToObj(i -> write(struct.get(i), numbers))
          .collect(joining(", ", "{", "}"));
    }
    if (value instanceof Map<?, ?> map) {
      List<Map.Entry<?, ?>> entries = new ArrayList<>(map.entrySet());
      entries.sort(Comparator.comparing(entry -> show(entry.getKey())));
      return entries.stream()
          .map(entry -> write(entry.getKey(), numbers) + " -> " + write(entry.getValue(), numbers))
          .collect(joining(", ", "{", "}"));
    }
    return String.valueOf(value);
  }
}
