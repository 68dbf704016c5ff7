package kindling.frames.vector;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.Int2IntOpenCustomHashMap;
import it.unimi.dsi.fastutil.ints.IntHash;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.sql.types.DataType;

/** Strings as UTF-8 bytes laid end to end, which is also Arrow's layout. */
public final class FlatTextVec extends TextVec {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int WORD = Long.BYTES;

  private final Spans spans;
  private byte[] data = new byte[0];

  FlatTextVec(DataType type, int capacity) {
    super(type, 0);
    spans = new Spans(capacity);
  }

  @Override
  public byte[] data() {
    return data;
  }

  public Spans spans() {
    return spans;
  }

  @Override
  public int start(int row) {
    return spans.start(row);
  }

  @Override
  public int length(int row) {
    return spans.length(row);
  }

  public void add(String value) {
    byte[] bytes = encode(value);
    add(bytes, 0, bytes.length);
  }

  public void add(byte[] bytes, int from, int length) {
    append(bytes, from, length);
    size++;
  }

  /** Adds a string of this many bytes and returns where in {@link #data} the caller puts them. */
  public int addUnfilled(int length) {
    int start = addSpan(length);
    size++;
    return start;
  }

  private int addSpan(int length) {
    int start = spans.end();
    if (length > data.length - start) {
      // Aim for what the rows that have room will need, if they are like those so far.
      long likely = (start + (long) length) * spans.room() / (size + 1);
      reserveContent(Math.max(length, Math.min(likely + likely / 16, Batch.MAX_BYTES)));
    }
    spans.add(length);
    return start;
  }

  private void append(byte[] bytes, int from, int length) {
    int start = addSpan(length);
    byte[] own = data;
    if (length <= 2 * WORD && from <= bytes.length - 2 * WORD && start <= own.length - 2 * WORD) {
      // Copying too much takes a third of the time, and the next string overwrites the excess.
      WORDS.set(own, start, (long) WORDS.get(bytes, from));
      WORDS.set(own, start + WORD, (long) WORDS.get(bytes, from + WORD));
    } else {
      System.arraycopy(bytes, from, own, start, length);
    }
  }

  /** Appends strings that each follow their length, and moves the heap buffer past them. */
  @SuppressWarnings("ByteBufferBackingArray") // It adds the array's offset.
  public void readEach(ByteBuffer in, int count) {
    byte[] bytes = in.array();
    int at = in.position();
    for (int row = 0; row < count; row++) {
      int length = in.getInt(at);
      at = Objects.checkFromIndexSize(at + Integer.BYTES, length, in.limit());
      add(bytes, in.arrayOffset() + at, length);
      at += length;
    }
    in.position(at);
  }

  /** Appends strings given as all their lengths and then all their bytes. */
  public void read(ByteBuffer in, int count) {
    int start = spans.end();
    long length = spans.read(in, count);
    growTo(start + length);
    in.get(data, start, (int) length);
    size += count;
  }

  /**
   * Changes the case of the 26 letters from {@code first} on, in place and eight bytes at a time.
   * It returns false, with the text spoilt, unless all of it is ASCII.
   */
  public boolean flipAsciiCase(char first) {
    long ones = 0x0101_0101_0101_0101L;
    long highBits = ones << 7;
    int end = spans.end();
    if (data.length - end < WORD) {
      data = Arrays.copyOf(data, end + WORD);
    }
    long seen = 0;
    for (int at = 0; at < end; at += WORD) {
      long word = word(at, end);
      // Each sum has a byte's high bit set if that byte is at least the letter.
      long letters = (word + ones * (0x80 - first)) & ~(word + ones * (0x80 - first - 26));
      WORDS.set(data, at, word ^ ((letters & highBits) >>> 2));
      seen |= word;
    }
    return (seen & highBits) == 0;
  }

  @Override
  public long bytes() {
    return (long) Integer.BYTES * size + data.length;
  }

  @Override
  int content() {
    return spans.end();
  }

  @Override
  Groups groups() {
    var seen = new Int2IntOpenCustomHashMap(16, Groups.LOAD_FACTOR, new ByText(spans.offsets()));
    seen.defaultReturnValue(Groups.NEW);
    return Groups.number(size, nulls, (row, next) -> seen.putIfAbsent(row + 1, next));
  }

  @Override
  void addBlank() {
    spans.add(0);
    size++;
  }

  @Override
  void copyValues(Vec source, int from, int count) {
    if (!(source instanceof FlatTextVec text)) {
      TextVec coded = (TextVec) source;
      long total = 0;
      for (int row = from; row < from + count; row++) {
        total += coded.length(row);
      }
      reserveContent(total);
      for (int row = from; row < from + count; row++) {
        append(coded.data(), coded.start(row), coded.length(row));
      }
      return;
    }
    int start = text.spans.start(from);
    int length = text.spans.start(from + count) - start;
    reserveContent(length);
    System.arraycopy(text.data, start, data, spans.end(), length);
    spans.addRange(text.spans, from, count);
  }

  @Override
  Vec gather(int[] rows) {
    long total = textBytes(rows, rows.length);
    // Codes keep all of this vector alive, so it must be no larger than what they stand for.
    if (rows.length / 2 > size && total >= data.length) {
      return new CodedTextVec(this, rows.clone(), total);
    }
    FlatTextVec taken = new FlatTextVec(type(), rows.length);
    taken.reserveContent(total);
    for (int row : rows) {
      if (row < 0) {
        taken.addBlank();
      } else {
        taken.add(data, spans.start(row), length(row));
      }
    }
    return taken;
  }

  @Override
  public void reserveContent(long more) {
    growTo(spans.end() + more);
  }

  private void growTo(long needed) {
    if (needed > data.length) {
      data = Arrays.copyOf(data, grown(data.length, requireRoom(needed)));
    }
  }

  /** The bytes from {@code at} to {@code end}, up to eight of them, as one number. */
  private long word(int at, int end) {
    if (at <= data.length - WORD) {
      long word = (long) WORDS.get(data, at);
      return end - at >= WORD ? word : word & ((1L << (Byte.SIZE * (end - at))) - 1);
    }
    long word = 0;
    for (int i = end - 1; i >= at; i--) {
      word = word << Byte.SIZE | Byte.toUnsignedLong(data[i]);
    }
    return word;
  }

  /** Compares rows, which are counted from 1 because the map keeps 0 for its empty slots. */
  private final class ByText implements IntHash.Strategy {
    private final int[] offsets;

    ByText(int[] offsets) {
      this.offsets = offsets;
    }

    @Override
    public int hashCode(int key) {
      int end = offsets[key];
      int at = offsets[key - 1];
      long hash = HashCommon.mix(word(at, end));
      while (end - at > WORD) {
        at += WORD;
        hash = HashCommon.mix(hash + word(at, end));
      }
      return (int) hash;
    }

    @Override
    public boolean equals(int a, int b) {
      if (a == 0 || b == 0) {
        return a == b;
      }
      int first = offsets[a - 1];
      int second = offsets[b - 1];
      int length = offsets[a] - first;
      return length == offsets[b] - second
          && (length <= WORD
              ? word(first, offsets[a]) == word(second, offsets[b])
              : Arrays.equals(data, first, offsets[a], data, second, offsets[b]));
    }
  }
}
