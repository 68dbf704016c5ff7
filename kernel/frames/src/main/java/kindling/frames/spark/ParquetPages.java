package kindling.frames.spark;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import kindling.frames.vector.DecimalVec;
import kindling.frames.vector.FlatTextVec;
import kindling.frames.vector.IntVec;
import kindling.frames.vector.LongVec;
import kindling.frames.vector.NumberVec;
import kindling.frames.vector.Vec;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the common encodings of a flat Parquet column, a page at a time. Parquet's library finds
 * and decompresses the pages, but its decoders and Spark's work value by value. Whatever Spark
 * might read in another way is an {@link IOException} here. Not thread-safe.
 */
final class ParquetPages {
  /** Takes the pages of a column. */
  interface Sink {
    /** Takes over a page's rows. */
    void accept(Vec rows);

    /** Takes a page whose row {@code i} is {@code values[picks[i]]}, or null for a pick of -1. */
    void accept(Vec values, int[] picks, int rows, boolean hasNulls);
  }

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final Set<Encoding> UNUSUAL =
      EnumSet.of(
          Encoding.DELTA_BINARY_PACKED,
          Encoding.DELTA_BYTE_ARRAY,
          Encoding.DELTA_LENGTH_BYTE_ARRAY,
          Encoding.BYTE_STREAM_SPLIT);

  /** The page, with room after it to read a whole long at any of its bytes. */
  private byte[] bytes = new byte[0];

  private int[] levels = new int[0];
  private int[] picks = new int[0];

  /** Whether it knows every encoding that the footer lists for a column. */
  static boolean canRead(Set<Encoding> encodings) {
    return Collections.disjoint(encodings, UNUSUAL);
  }

  /** Whether the file stores the very values of the type, which Spark would not convert. */
  static boolean canRead(PrimitiveType stored, DataType type) {
    LogicalTypeAnnotation note = stored.getLogicalTypeAnnotation();
    boolean signed =
        note == null
            || (note instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation whole
                && whole.isSigned());
    boolean micros =
        note instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation time
            && time.getUnit() == LogicalTypeAnnotation.TimeUnit.MICROS;
    boolean decimals =
        note instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal
            && type.equals(new DecimalType(decimal.getPrecision(), decimal.getScale()));
    boolean days = type.equals(DataTypes.DateType) && LogicalTypeAnnotation.dateType().equals(note);
    boolean instants = type.equals(DataTypes.TimestampType);
    return !stored.isRepetition(Repetition.REPEATED)
        && switch (stored.getPrimitiveTypeName()) {
          case BOOLEAN -> type.equals(DataTypes.BooleanType);
          case FLOAT -> type.equals(DataTypes.FloatType);
          case DOUBLE -> type.equals(DataTypes.DoubleType);
          case BINARY -> type instanceof StringType;
          case INT96 -> instants;
          case INT32 -> signed ? type.equals(DataTypes.IntegerType) : days || decimals;
          case INT64 ->
              signed
                  ? type.equals(DataTypes.LongType)
                  : decimals || (micros && (instants || type.equals(DataTypes.TimestampNTZType)));
          case FIXED_LEN_BYTE_ARRAY -> false;
        };
  }

  /** Reads one column of one row group, and returns how many rows it had. */
  long read(PageReader pages, PrimitiveType stored, DataType type, Sink sink) throws IOException {
    DictionaryPage first = pages.readDictionaryPage();
    Vec dictionary =
        first == null
            ? null
            : plain(load(first.getBytes()), first.getDictionarySize(), stored, type);
    long rows = 0;
    for (DataPage page; (page = pages.readPage()) != null; rows += page.getValueCount()) {
      read(page, stored, type, dictionary, sink);
    }
    return rows;
  }

  private void read(
      DataPage page, PrimitiveType stored, DataType type, @Nullable Vec dictionary, Sink sink)
      throws IOException {
    int rows = page.getValueCount();
    if (picks.length < rows) {
      picks = new int[rows];
      levels = new int[rows];
    }
    boolean optional = stored.isRepetition(Repetition.OPTIONAL);
    int present = rows;
    ByteBuffer in;
    Encoding encoding;
    if (page instanceof DataPageV1 old) {
      in = load(old.getBytes());
      encoding = old.getValueEncoding();
      if (optional) {
        require(old.getDlEncoding() == Encoding.RLE);
        int end = in.getInt() + in.position();
        present = readLevels(in.duplicate().limit(end), rows);
        in.position(end);
      }
    } else {
      DataPageV2 parts = (DataPageV2) page;
      present = optional ? readLevels(load(parts.getDefinitionLevels()), rows) : rows;
      in = load(parts.getData());
      encoding = parts.getDataEncoding();
    }
    Vec values;
    if (encoding.usesDictionary()) {
      values = Objects.requireNonNull(dictionary);
      require(present == 0 || values.size() > 0);
      readRuns(in, present == 0 ? 0 : in.get(), picks, present);
    } else if (encoding == Encoding.RLE && type.equals(DataTypes.BooleanType)) {
      values = new IntVec(type, new int[] {0, 1}, 2);
      readRuns(in.position(in.position() + Integer.BYTES), 1, picks, present);
    } else {
      require(encoding == Encoding.PLAIN);
      values = plain(in, present, stored, type);
      if (present == rows) {
        sink.accept(values);
        return;
      }
      for (int row = 0; row < present; row++) {
        picks[row] = row;
      }
    }
    for (int row = rows - 1, next = present - 1; next < row; next -= levels[row--]) {
      // A level of 0 makes every bit of the pick 1, with no branch to mispredict.
      picks[row] = picks[Math.max(next, 0)] | (levels[row] - 1);
    }
    sink.accept(values, picks, rows, present < rows);
  }

  /** Returns how many of the rows are not null. */
  private int readLevels(ByteBuffer in, int rows) throws IOException {
    var firstRun = ByteBufferInputStream.wrap(in);
    if (rows > 0 && BytesUtils.readUnsignedVarInt(firstRun) == 2L * rows && firstRun.read() == 1) {
      return rows;
    }
    readRuns(in, 1, levels, rows);
    int present = 0;
    for (int row = 0; row < rows; row++) {
      present += levels[row];
    }
    return present;
  }

  /** Reads runs of one repeated number, and runs of numbers packed {@code width} bits each. */
  private void readRuns(ByteBuffer in, int width, int[] out, int count) throws IOException {
    require(width >= 0 && width < Integer.SIZE);
    var headers = ByteBufferInputStream.wrap(in);
    for (int at = 0; at < count; ) {
      int header = BytesUtils.readUnsignedVarInt(headers);
      boolean packed = (header & 1) == 1;
      int length = (int) Math.min(count - at, (header >>> 1) * (packed ? 8L : 1L));
      int from = in.position() + (int) headers.position();
      int read = packed ? length : 1;
      headers.skipFully(unpack(from, width, out, at, read));
      Arrays.fill(out, at + read, Math.max(at + read, at + length), out[at]);
      at += length;
    }
  }

  /** Returns how many bytes the numbers took. */
  private long unpack(int from, int width, int[] out, int at, int count) {
    byte[] source = bytes;
    int mask = (1 << width) - 1;
    long bit = 0;
    for (int i = at; i < at + count; i++, bit += width) {
      out[i] = (int) ((long) LONGS.get(source, from + (int) (bit >>> 3)) >>> (bit & 7)) & mask;
    }
    return (bit + 7) >>> 3;
  }

  private Vec plain(ByteBuffer in, int count, PrimitiveType stored, DataType type)
      throws IOException {
    require(count <= 8L * in.remaining());
    PrimitiveTypeName layout = stored.getPrimitiveTypeName();
    Vec values = Vec.empty(type, count);
    if (values instanceof FlatTextVec text) {
      text.reserveContent(in.remaining() - (long) Integer.BYTES * count);
      text.readEach(in, count);
    } else if (values instanceof DecimalVec decimals && layout == PrimitiveTypeName.INT64) {
      decimals.read(in, count);
    } else if (type instanceof DecimalType decimal) {
      long[] digits = new long[count];
      Arrays.setAll(digits, row -> in.getInt());
      return new DecimalVec(decimal, new LongVec(DataTypes.LongType, digits, count));
    } else if (values instanceof IntVec flags && layout == PrimitiveTypeName.BOOLEAN) {
      unpack(in.position(), 1, flags.values(), 0, count);
      return new IntVec(type, flags.values(), count);
    } else if (values instanceof LongVec times && layout == PrimitiveTypeName.INT96) {
      for (int row = 0, at = in.position(); row < count; row++, at += Long.BYTES + Integer.BYTES) {
        times.add(DateTimeUtils.fromJulianDay(in.getInt(at + Long.BYTES), in.getLong(at)));
      }
    } else {
      ((NumberVec) values).read(in, count);
    }
    require(!dependsOnCalendar(values));
    return values;
  }

  /** What an old date or instant means depends on who wrote the file, and on settings. */
  private static boolean dependsOnCalendar(Vec values) {
    if (values.type().equals(DataTypes.DateType)) {
      return Arrays.stream(((IntVec) values).values()).min().orElse(0)
          < RebaseDateTime.lastSwitchJulianDay();
    }
    long first = RebaseDateTime.lastSwitchJulianTs();
    if (values.type().equals(DataTypes.TimestampType)) {
      for (long time : ((LongVec) values).values()) {
        if (time < first) {
          return true;
        }
      }
    }
    return false;
  }

  private ByteBuffer load(BytesInput page) throws IOException {
    int size = Math.toIntExact(page.size());
    if (bytes.length - Long.BYTES < size) {
      bytes = new byte[size + Long.BYTES];
    }
    require(page.toInputStream().readNBytes(bytes, 0, size) == size);
    return ByteBuffer.wrap(bytes, 0, size).order(ByteOrder.LITTLE_ENDIAN);
  }

  static void require(boolean isUsual) throws IOException {
    if (!isUsual) {
      throw new IOException("This file is left to Spark's own reader");
    }
  }
}
