package kindling.frames.vector;

import com.google.common.base.Utf8;
import it.unimi.dsi.fastutil.ints.IntComparator;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import kindling.frames.FrameException;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Strings as UTF-8, each a run of bytes in one array. A null has none. */
public abstract sealed class TextVec extends Vec permits FlatTextVec, CodedTextVec {
  TextVec(DataType type, int size) {
    super(type, size);
  }

  /** Encodes a string, or throws {@link Misfit} where Java would silently write a question mark. */
  public static byte[] encode(String value) {
    try {
      int unused = Utf8.encodedLength(value);
    } catch (IllegalArgumentException e) {
      throw new Misfit(
          value,
          DataTypes.StringType,
          "It has half of a character, as when substring cuts through an emoji.");
    }
    return value.getBytes(StandardCharsets.UTF_8);
  }

  /** The array itself, which other vectors may share. */
  public abstract byte[] data();

  public abstract int start(int row);

  public abstract int length(int row);

  public String get(int row) {
    return new String(data(), start(row), length(row), StandardCharsets.UTF_8);
  }

  /** The strings laid end to end: this vector, or a copy. */
  public final FlatTextVec flat() {
    return (FlatTextVec) (this instanceof FlatTextVec ? this : copy());
  }

  /** The sum of the lengths of the first {@code count} picked rows. A pick of -1 has none. */
  public final long textBytes(int[] picks, int count) {
    long total = 0;
    for (int i = 0; i < count; i++) {
      total += picks[i] < 0 ? 0 : length(picks[i]);
    }
    return total;
  }

  @Override
  public final IntComparator comparator() {
    byte[] data = data();
    return (a, b) ->
        Arrays.compareUnsigned(
            data, start(a), start(a) + length(a), data, start(b), start(b) + length(b));
  }

  static int requireRoom(long textBytes) {
    if (textBytes > MAX_LENGTH) {
      throw new FrameException(
          "A column of a frame holds at most 2 GB of text, and this one needs "
              + Words.bytes(textBytes)
              + ". Use fewer rows at a time.");
    }
    return (int) textBytes;
  }
}
