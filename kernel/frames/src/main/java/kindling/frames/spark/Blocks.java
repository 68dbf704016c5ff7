package kindling.frames.spark;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kindling.frames.vector.ArrayVec;
import kindling.frames.vector.Batch;
import kindling.frames.vector.BoxedVec;
import kindling.frames.vector.DecimalVec;
import kindling.frames.vector.FlatTextVec;
import kindling.frames.vector.NumberVec;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * Writes a run of rows column by column into one byte array, and reads it back. A block often has
 * only a few rows, so it has none of the framing that an Arrow message needs. Not thread-safe.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
final class Blocks {
  private static final int ROWS_AT = 1;
  private static final int BYTES_AT = 5;
  private static final int HEADER = 9;
  private static final byte[] NO_NULLS = {};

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

  static int rows(byte[] block) {
    return wrap(block).getInt(ROWS_AT);
  }

  /** About how much heap the block's rows take once they are read. */
  static int bytes(byte[] block) {
    return wrap(block).getInt(BYTES_AT);
  }

  byte[] write(Batch batch, int from, int to, int side) {
    long bytes = batch.bytes() * (to - from) / Math.max(batch.rows(), 1);
    out.clear().put((byte) side).putInt(to - from).putInt((int) Math.min(bytes, Vec.MAX_LENGTH));
    for (Vec column : batch.columns()) {
      if (column instanceof TextVec && !(column instanceof FlatTextVec)) {
        write(column.copyRange(from, to), 0, to - from);
      } else {
        write(column, from, to);
      }
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  /** Reads blocks, in order, into one batch. */
  Batch read(List<byte[]> blocks) {
    int total = 0;
    for (byte[] block : blocks) {
      total = Math.addExact(total, rows(block));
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
    int count = to - from;
    writeBytes(column.hasNulls() ? column.nulls().get(from, to).toByteArray() : NO_NULLS);
    if (column instanceof NumberVec numbers) {
      numbers.write(reserve((long) numbers.width() * count), from, count);
    } else if (column instanceof DecimalVec decimals) {
      decimals.digits().write(reserve((long) Long.BYTES * count), from, count);
    } else if (column instanceof FlatTextVec text) {
      int start = text.spans().start(from);
      int length = text.spans().start(to) - start;
      text.spans().write(reserve((long) Integer.BYTES * count + length), from, to);
      out.put(text.data(), start, length);
    } else if (column instanceof ArrayVec arrays) {
      arrays.spans().write(reserve((long) Integer.BYTES * count), from, to);
      write(arrays.elements(), arrays.spans().start(from), arrays.spans().start(to));
    } else {
      for (int row = from; row < to; row++) {
        if (!column.isNull(row)) {
          writeBytes(serialise(column, row));
        }
      }
    }
  }

  /** A vector whose rows are equal only where the column's are the very same value. */
  Vec exactly(Vec column) {
    if (!(column instanceof BoxedVec)) {
      return column;
    }
    FlatTextVec forms = (FlatTextVec) Vec.empty(DataTypes.StringType, column.size());
    for (int row = 0; row < column.size(); row++) {
      byte[] form = serialise(column, row);
      forms.add(form, 0, form.length);
    }
    return forms;
  }

  private byte[] serialise(Vec column, int row) {
    return serialisers
        .computeIfAbsent(column.type(), type -> UnsafeProjection.create(new DataType[] {type}))
        .apply(InternalValues.row(List.of(column), row))
        .getBytes();
  }

  private static void read(ByteBuffer in, int rows, Vec column) {
    int start = column.size();
    byte[] nulls = readBytes(in);
    if (nulls.length > 0) {
      BitSet.valueOf(nulls).stream().forEach(row -> column.nulls().set(start + row));
    }
    if (column instanceof NumberVec numbers) {
      numbers.read(in, rows);
    } else if (column instanceof DecimalVec decimals) {
      decimals.read(in, rows);
    } else if (column instanceof FlatTextVec text) {
      text.read(in, rows);
    } else if (column instanceof ArrayVec arrays) {
      read(in, arrays.readLengths(in, rows), arrays.elements());
    } else {
      for (int row = start; row < start + rows; row++) {
        readValue(in, (BoxedVec) column, row);
      }
    }
  }

  private static void readValue(ByteBuffer in, BoxedVec column, int row) {
    if (column.isNull(row)) {
      column.addNull();
    } else {
      byte[] bytes = readBytes(in);
      UnsafeRow holder = new UnsafeRow(1);
      holder.pointTo(bytes, bytes.length);
      column.keep(holder.get(0, column.type()));
    }
  }

  private void writeBytes(byte[] bytes) {
    reserve((long) Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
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

  private static ByteBuffer wrap(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
