package kindling.frames.vector;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Strings that repeat. Each row has the number of an entry, or -1 for a null. Entries need not be
 * distinct. It is made whole, and cannot grow.
 */
final class CodedTextVec extends TextVec {
  private static final int MOST_REMEMBERED = 1 << 16;

  private final FlatTextVec entries;
  private final int[] codes;
  private final int textBytes;

  /** Threads that race to fill it only decode an entry twice. */
  private @Nullable String @Nullable [] decoded;

  CodedTextVec(FlatTextVec entries, int[] codes, long textBytes) {
    super(entries.type(), codes.length);
    this.entries = entries;
    this.codes = codes;
    this.textBytes = requireRoom(textBytes);
  }

  /** Joins parts, of which some are coded. */
  static Vec join(DataType type, List<Vec> parts, int rows) {
    List<Vec> entries = new ArrayList<>();
    int[] codes = new int[rows];
    int at = 0;
    int first = 0;
    int next = 0;
    long textBytes = 0;
    for (Vec part : parts) {
      CodedTextVec coded = part instanceof CodedTextVec known ? known : null;
      Vec own = coded == null ? part : coded.entries;
      // The pages of one column of a file share their entries.
      if (entries.isEmpty() || entries.get(entries.size() - 1) != own) {
        entries.add(own);
        first = next;
        next += own.size;
      }
      shift(
          coded == null ? IntStream.range(0, part.size).toArray() : coded.codes, first, codes, at);
      at += part.size;
      textBytes += part.content();
    }
    Vec joined = new CodedTextVec((FlatTextVec) concat(type, entries), codes, textBytes);
    at = 0;
    for (Vec part : parts) {
      joined.copyNulls(at, part, 0, part.size);
      at += part.size;
    }
    return joined;
  }

  private static void shift(int[] codes, int by, int[] target, int at) {
    for (int row = 0; row < codes.length; row++) {
      // The second term has every bit set for a null.
      target[at + row] = (codes[row] + by) | (codes[row] >> 31);
    }
  }

  @Override
  public byte[] data() {
    return entries.data();
  }

  @Override
  public int start(int row) {
    return entries.start(Math.max(codes[row], 0));
  }

  @Override
  public int length(int row) {
    return codes[row] < 0 ? 0 : entries.length(codes[row]);
  }

  @Override
  public String get(int row) {
    int code = codes[row];
    if (code < 0 || entries.size > MOST_REMEMBERED) {
      return super.get(row);
    }
    @Nullable String[] known = decoded;
    if (known == null) {
      known = new String[entries.size];
      decoded = known;
    }
    String text = known[code];
    if (text == null) {
      text = entries.get(code);
      known[code] = text;
    }
    return text;
  }

  /** What the strings would take end to end, as any step may need them so. */
  @Override
  public long bytes() {
    return (long) Integer.BYTES * size + textBytes;
  }

  @Override
  int content() {
    return textBytes;
  }

  @Override
  Groups groups() {
    Groups alike = entries.groups();
    long[] keys = new long[size];
    for (int row = 0; row < size; row++) {
      keys[row] = codes[row] < 0 ? 0 : alike.of(codes[row]);
    }
    return Groups.ofLongs(size, nulls, keys);
  }

  @Override
  Vec gather(int[] rows) {
    int[] picked = new int[rows.length];
    for (int i = 0; i < rows.length; i++) {
      picked[i] = rows[i] < 0 ? -1 : codes[rows[i]];
    }
    return entries.gather(picked);
  }

  @Override
  void addBlank() {
    throw new UnsupportedOperationException();
  }

  @Override
  void copyValues(Vec source, int from, int count) {
    throw new UnsupportedOperationException();
  }
}
