package kindling.frames.vector;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Where each row's bytes or elements lie, when the rows are laid end to end. */
public final class Spans {
  private int[] offsets;
  private int size;

  Spans(int capacity) {
    offsets = new int[capacity + 1];
  }

  /** The array itself: row {@code i} runs from offset {@code i} to offset {@code i + 1}. */
  public int[] offsets() {
    return offsets;
  }

  /** Where a row starts. The row after the last starts at the end. */
  public int start(int row) {
    return offsets[row];
  }

  public int length(int row) {
    return offsets[row + 1] - offsets[row];
  }

  /** Writes the lengths of some rows, which compress better than their offsets would. */
  public void write(ByteBuffer out, int from, int to) {
    for (int row = from; row < to; row++) {
      out.putInt(length(row));
    }
  }

  /** Appends what {@link #write} wrote, and returns the sum of the lengths. */
  long read(ByteBuffer in, int count) {
    long total = 0;
    for (int row = 0; row < count; row++) {
      int length = in.getInt();
      total += length;
      add(length);
    }
    return total;
  }

  int end() {
    return offsets[size];
  }

  /** How many more rows there is room for. */
  int room() {
    return offsets.length - 1 - size;
  }

  void add(int length) {
    reserve(1);
    offsets[size + 1] = offsets[size] + length;
    size++;
  }

  void addRange(Spans source, int from, int count) {
    reserve(count);
    int shift = end() - source.offsets[from];
    System.arraycopy(source.offsets, from + 1, offsets, size + 1, count);
    int[] own = offsets;
    for (int row = size + 1, end = row + count; row < end; row++) {
      own[row] += shift;
    }
    size += count;
  }

  private void reserve(int more) {
    if (more > room()) {
      offsets = Arrays.copyOf(offsets, Vec.grown(offsets.length, size + 1L + more));
    }
  }
}
