package kindling.frames.vector;

import it.unimi.dsi.fastutil.ints.IntComparator;
import java.nio.ByteBuffer;
import java.util.Arrays;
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
    reserveContent(InternalValues.length(value));
    InternalValues.addElements(elements, value);
    spans.add(elements.size - spans.end());
    size++;
  }

  /**
   * Appends arrays of the lengths that come next, and returns how many elements they still need.
   */
  public int readLengths(ByteBuffer in, int count) {
    long total = spans.read(in, count);
    reserveContent(total);
    size += count;
    return (int) total;
  }

  @Override
  public long bytes() {
    return (long) Integer.BYTES * size + (long) elements.width() * elements.capacity();
  }

  /** As in Spark, a null element comes first, and so does the shorter of two that start alike. */
  @Override
  public IntComparator comparator() {
    IntComparator values = elements.comparator();
    return (a, b) -> {
      int common = Math.min(spans.length(a), spans.length(b));
      for (int i = 0, x = spans.start(a), y = spans.start(b); i < common; i++, x++, y++) {
        int order =
            elements.isNull(x) || elements.isNull(y)
                ? Boolean.compare(elements.isNull(y), elements.isNull(x))
                : values.compare(x, y);
        if (order != 0) {
          return order;
        }
      }
      return Integer.compare(spans.length(a), spans.length(b));
    };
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
    reserveContent(end - start);
    elements.addRange(arrays.elements, start, end);
    spans.addRange(arrays.spans, from, count);
  }

  @Override
  Vec gather(int[] rows) {
    ArrayVec taken = new ArrayVec((ArrayType) type(), rows.length);
    taken.reserveContent(
        Arrays.stream(rows).mapToLong(row -> row < 0 ? 0 : spans.length(row)).sum());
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
  int content() {
    return elements.size;
  }

  @Override
  public void reserveContent(long more) {
    if (elements.size + more > MAX_LENGTH) {
      throw new FrameException(
          "The arrays in a column of a frame hold at most 2 billion numbers in all, and these have "
              + Words.number(elements.size + more)
              + ". Use fewer rows at a time.");
    }
    elements.reserve((int) more);
  }
}
