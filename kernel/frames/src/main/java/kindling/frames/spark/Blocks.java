package kindling.frames.spark;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kindling.frames.vector.Batch;
import kindling.frames.vector.DoubleVec;
import kindling.frames.vector.IntVec;
import kindling.frames.vector.LongVec;
import kindling.frames.vector.ObjectVec;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;

/**
 * Writes a run of rows column by column into one byte array, and reads it back. A block often has
 * only a few rows, so it has none of the framing that an Arrow message needs. Not thread-safe.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
final class Blocks {
  private static final int HAS_NULLS = 1;
  private static final int CONSTANT = 2;
  private static final int ROWS_AT = 1;
  private static final int BYTES_AT = 5;
  private static final int HEADER = 9;

  private final List<DataType> types;
  private final Map<DataType, UnsafeProjection> serialisers = new HashMap<>();
  private ByteBuffer out = wrap(new byte[256]);

  Blocks(List<DataType> types) {
    this.types = types;
  }

  /** Which input of a cogroup the block came from. */
  static int side(byte[] block) {
    return block[0];
  }

  /** About how much heap the block's rows take once they are read. */
  static int bytes(byte[] block) {
    return wrap(block).getInt(BYTES_AT);
  }

  byte[] write(Batch batch, int from, int to, int side) {
    long bytes = batch.bytes() * (to - from) / Math.max(batch.rows(), 1);
    out.clear().put((byte) side).putInt(to - from).putInt((int) Math.min(bytes, Vec.MAX_LENGTH));
    for (Vec column : batch.columns()) {
      write(column, from, to);
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  /** Reads blocks, in order, into one batch. */
  Batch read(List<byte[]> blocks) {
    int total = 0;
    for (byte[] block : blocks) {
      total = Math.addExact(total, wrap(block).getInt(ROWS_AT));
    }
    List<Vec> columns = Batch.empty(types, total).columns();
    for (byte[] block : blocks) {
      ByteBuffer in = wrap(block).position(HEADER);
      for (Vec column : columns) {
        read(in, in.getInt(ROWS_AT), column);
      }
    }
    return new Batch(columns, total);
  }

  private void write(Vec column, int from, int to) {
    byte[] nulls = column.hasNulls() ? column.nulls().get(from, to).toByteArray() : null;
    boolean hasNulls = nulls != null && nulls.length > 0;
    // A key column has one value in every block, and is often half of the data.
    boolean constant = isConstant(column, from, to);
    int count = constant ? 1 : to - from;
    reserve(1).put((byte) ((hasNulls ? HAS_NULLS : 0) | (constant ? CONSTANT : 0)));
    if (nulls != null && hasNulls) {
      writeBytes(nulls, 0, nulls.length);
    }
    if (column instanceof LongVec longs) {
      reserve(8L * count).asLongBuffer().put(longs.values(), from, count);
      skip(out, 8 * count);
    } else if (column instanceof DoubleVec doubles) {
      reserve(8L * count).asDoubleBuffer().put(doubles.values(), from, count);
      skip(out, 8 * count);
    } else if (column instanceof IntVec ints) {
      reserve(4L * count).asIntBuffer().put(ints.values(), from, count);
      skip(out, 4 * count);
    } else {
      for (int row = from; row < to; row++) {
        if (!column.isNull(row)) {
          writeValue(column, row);
        }
      }
    }
  }

  private void writeValue(Vec column, int row) {
    if (column instanceof TextVec text) {
      writeBytes(text.data(), text.offsets()[row], text.length(row));
    } else {
      UnsafeProjection serialiser =
          serialisers.computeIfAbsent(
              column.type(), type -> UnsafeProjection.create(new DataType[] {type}));
      byte[] bytes = serialiser.apply(InternalValues.row(List.of(column), row)).getBytes();
      writeBytes(bytes, 0, bytes.length);
    }
  }

  private static void read(ByteBuffer in, int rows, Vec column) {
    int flags = in.get();
    int start = column.size();
    if ((flags & HAS_NULLS) != 0) {
      BitSet.valueOf(readBytes(in)).stream().forEach(row -> column.nulls().set(start + row));
    }
    boolean constant = (flags & CONSTANT) != 0;
    int count = constant ? 1 : rows;
    if (column instanceof LongVec longs) {
      int end = longs.extend(rows) + rows;
      in.asLongBuffer().get(longs.values(), start, count);
      skip(in, 8 * count);
      if (constant) {
        Arrays.fill(longs.values(), start, end, longs.get(start));
      }
    } else if (column instanceof DoubleVec doubles) {
      doubles.extend(rows);
      in.asDoubleBuffer().get(doubles.values(), start, count);
      skip(in, 8 * count);
    } else if (column instanceof IntVec ints) {
      int end = ints.extend(rows) + rows;
      in.asIntBuffer().get(ints.values(), start, count);
      skip(in, 4 * count);
      if (constant) {
        Arrays.fill(ints.values(), start, end, ints.get(start));
      }
    } else {
      for (int row = start; row < start + rows; row++) {
        readValue(in, column, row);
      }
    }
  }

  private static void readValue(ByteBuffer in, Vec column, int row) {
    if (column.isNull(row)) {
      column.addNull();
    } else if (column instanceof TextVec text) {
      int length = in.getInt();
      text.add(in.array(), in.position(), length);
      skip(in, length);
    } else {
      byte[] bytes = readBytes(in);
      UnsafeRow holder = new UnsafeRow(1);
      holder.pointTo(bytes, bytes.length);
      ((ObjectVec) column).add(holder.get(0, column.type()));
    }
  }

  private static boolean isConstant(Vec column, int from, int to) {
    if (to - from < 2) {
      return false;
    }
    if (column instanceof LongVec longs) {
      return Arrays.equals(longs.values(), from, to - 1, longs.values(), from + 1, to);
    }
    return column instanceof IntVec ints
        && Arrays.equals(ints.values(), from, to - 1, ints.values(), from + 1, to);
  }

  private void writeBytes(byte[] bytes, int from, int length) {
    reserve(4L + length).putInt(length).put(bytes, from, length);
  }

  private static byte[] readBytes(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return bytes;
  }

  private ByteBuffer reserve(long bytes) {
    if (bytes > out.remaining()) {
      long doubled = Math.min(2L * out.capacity(), Vec.MAX_LENGTH);
      int capacity = Math.toIntExact(Math.max(doubled, out.position() + bytes));
      out = wrap(Arrays.copyOf(out.array(), capacity)).position(out.position());
    }
    return out;
  }

  private static void skip(ByteBuffer buffer, int bytes) {
    buffer.position(buffer.position() + bytes);
  }

  private static ByteBuffer wrap(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
