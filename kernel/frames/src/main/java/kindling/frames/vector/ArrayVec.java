package kindling.frames.vector;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import kindling.frames.FrameException;
import kindling.frames.spark.InternalValues;
import org.apache.spark.sql.types.ArrayType;

/** Arrays of numbers, with all their elements laid end to end in one vector. */
public final class ArrayVec extends ObjectVec {
  private final Spans spans;
  private final NumberVec elements;

  ArrayVec(ArrayType type, int capacity) {
    super(type);
    spans = new Spans(capacity);
    elements = (NumberVec) empty(type.elementType(), 0);
  }

  public Spans spans() {
    return spans;
  }

  public NumberVec elements() {
    return elements;
  }

  @Override
  public Object get(int row) {
    return InternalValues.array(elements, spans.start(row), spans.start(row + 1));
  }

  @Override
  public void add(Object value) {
    reserve(InternalValues.length(value));
    InternalValues.addElements(elements, value);
    spans.add(elements.size - spans.end());
    size++;
  }

  /**
   * Appends arrays of the lengths that come next, and returns how many elements they still need.
   */
  public int readLengths(ByteBuffer in, int count) {
    long total = spans.read(in, count);
    reserve(total);
    size += count;
    return (int) total;
  }

  @Override
  public long bytes() {
    return (long) Integer.BYTES * size + elements.bytes();
  }

  @Override
  void addBlank() {
    spans.add(0);
    size++;
  }

  @Override
  void copyValues(Vec source, int from, int count) {
    ArrayVec arrays = (ArrayVec) source;
    int start = arrays.spans.start(from);
    int end = arrays.spans.start(from + count);
    reserve(end - start);
    elements.addRange(arrays.elements, start, end);
    spans.addRange(arrays.spans, from, count);
  }

  @Override
  Vec gather(int[] rows) {
    ArrayVec taken = new ArrayVec((ArrayType) type(), rows.length);
    taken.reserve(Arrays.stream(rows).mapToLong(row -> row < 0 ? 0 : spans.length(row)).sum());
    for (int row : rows) {
      if (row >= 0) {
        taken.elements.addRange(elements, spans.start(row), spans.start(row + 1));
      }
      taken.spans.add(row < 0 ? 0 : spans.length(row));
    }
    taken.size = rows.length;
    return taken;
  }

  @Override
  void reserveFor(List<Vec> parts) {
    reserve(parts.stream().mapToLong(part -> ((ArrayVec) part).elements.size).sum());
  }

  private void reserve(long more) {
    if (elements.size + more > MAX_LENGTH) {
      throw new FrameException(
          "The arrays in a column of a frame hold at most 2 billion numbers in all, and these have "
              + Words.number(elements.size + more)
              + ". Use fewer rows at a time.");
    }
    elements.reserve((int) more);
  }
}
