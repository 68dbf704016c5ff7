package kindling.frames.vector;

import com.google.common.base.Utf8;
import it.unimi.dsi.fastutil.ints.Int2IntOpenCustomHashMap;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.ints.IntHash;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import kindling.frames.FrameException;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Strings as UTF-8 bytes laid end to end, which is also Arrow's layout. */
public final class TextVec extends Vec {
  private byte[] data = new byte[0];
  private int[] offsets;

  TextVec(DataType type, int capacity) {
    super(type, 0);
    offsets = new int[capacity + 1];
  }

  /** The vector's own bytes. */
  public byte[] data() {
    return data;
  }

  /** The vector's own offsets: row {@code i} runs from offset {@code i} to offset {@code i + 1}. */
  public int[] offsets() {
    return offsets;
  }

  public int length(int row) {
    return offsets[row + 1] - offsets[row];
  }

  public String get(int row) {
    return new String(data, offsets[row], length(row), StandardCharsets.UTF_8);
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

  public void add(String value) {
    byte[] bytes = encode(value);
    add(bytes, 0, bytes.length);
  }

  public void add(byte[] bytes, int from, int length) {
    int start = addUnfilled(length);
    System.arraycopy(bytes, from, data, start, length);
  }

  /** Adds a string of this many bytes and returns where in {@link #data} the caller puts them. */
  public int addUnfilled(int length) {
    reserveRows(1);
    if (length > data.length - byteCount()) {
      // Aim for what the rows that have room will need, if they are like those so far.
      long likely = (byteCount() + (long) length) * (offsets.length - 1 - size) / (size + 1);
      reserveBytes(Math.max(length, Math.min(likely + likely / 16, Batch.MAX_BYTES)));
    }
    int start = offsets[size];
    offsets[++size] = start + length;
    return start;
  }

  @Override
  public long bytes() {
    return (long) Integer.BYTES * size + data.length;
  }

  @Override
  public IntComparator comparator() {
    return (a, b) ->
        Arrays.compareUnsigned(data, offsets[a], offsets[a + 1], data, offsets[b], offsets[b + 1]);
  }

  @Override
  Groups groups() {
    // The map keeps 0 for its empty slots, so its keys are row numbers counted from 1.
    var seen =
        new Int2IntOpenCustomHashMap(
            16,
            Groups.LOAD_FACTOR,
            new IntHash.Strategy() {
              @Override
              public int hashCode(int key) {
                int hash = 0;
                for (int i = offsets[key - 1]; i < offsets[key]; i++) {
                  hash = 31 * hash + data[i];
                }
                return hash;
              }

              @Override
              public boolean equals(int a, int b) {
                return a == b
                    || (a != 0
                        && b != 0
                        && Arrays.equals(
                            data, offsets[a - 1], offsets[a], data, offsets[b - 1], offsets[b]));
              }
            });
    seen.defaultReturnValue(Groups.NEW);
    return Groups.number(size, nulls, (row, next) -> seen.putIfAbsent(row + 1, next));
  }

  @Override
  void addBlank() {
    addUnfilled(0);
  }

  @Override
  void copyValues(Vec source, int from, int count) {
    TextVec text = (TextVec) source;
    int start = text.offsets[from];
    int length = text.offsets[from + count] - start;
    reserveRows(count);
    reserveBytes(length);
    System.arraycopy(text.data, start, data, offsets[size], length);
    int shift = offsets[size] - start;
    for (int i = 1; i <= count; i++) {
      offsets[size + i] = text.offsets[from + i] + shift;
    }
  }

  @Override
  Vec gather(int[] rows) {
    TextVec taken = new TextVec(type(), rows.length);
    long total = 0;
    for (int row : rows) {
      total += row < 0 ? 0 : length(row);
    }
    taken.reserveBytes(total);
    for (int row : rows) {
      if (row < 0) {
        taken.addBlank();
      } else {
        taken.add(data, offsets[row], length(row));
      }
    }
    return taken;
  }

  int byteCount() {
    return offsets[size];
  }

  void reserveBytes(long more) {
    long needed = byteCount() + more;
    if (needed > data.length) {
      if (needed > MAX_LENGTH) {
        throw new FrameException(
            "A column of a frame holds at most 2 GB of text, and this one needs "
                + Words.bytes(needed)
                + ". Use fewer rows at a time.");
      }
      data = Arrays.copyOf(data, grown(data.length, needed));
    }
  }

  private void reserveRows(int more) {
    if (more >= offsets.length - size) {
      offsets = Arrays.copyOf(offsets, grown(offsets.length, size + 1L + more));
    }
  }
}
