package kindling.frames.spark;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import kindling.frames.vector.Batch;
import kindling.frames.vector.FlatTextVec;
import kindling.frames.vector.NumberVec;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.execution.arrow.ArrowWriter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;
import org.apache.spark.sql.vectorized.ArrowColumnVector;

/**
 * Copies batches to and from Arrow vectors in Spark's own layout. Arrow memory is only ever held
 * inside one call, so no failure, cancellation or limit can leave any behind.
 */
public final class ArrowBatches {
  /** Field metadata that keeps what Arrow's type leaves out, such as a collation or a precision. */
  private static final String SPARK_FIELD = "kindling:field";

  private ArrowBatches() {}

  /** Writes a batch as an Arrow IPC stream. */
  public static byte[] encode(StructType schema, Batch batch) {
    ByteArrayOutputStream bytes =
        new ByteArrayOutputStream((int) Math.min(batch.bytes() * 21 / 20 + 4096, Vec.MAX_LENGTH));
    try (BufferAllocator allocator = allocator();
        VectorSchemaRoot root = VectorSchemaRoot.create(plainSchema(schema), allocator);
        ArrowStreamWriter writer = new ArrowStreamWriter(root, null, bytes)) {
      fill(root, batch);
      writer.writeBatch();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Reads what {@link #encode} wrote. */
  public static Batch decode(List<DataType> types, byte[] bytes) {
    try (BufferAllocator allocator = allocator();
        ArrowStreamReader reader =
            new ArrowStreamReader(new ByteArrayInputStream(bytes), allocator)) {
      reader.loadNextBatch();
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      List<Vec> columns = new ArrayList<>();
      for (DataType type : types) {
        columns.add(read(root.getVector(columns.size()), type, root.getRowCount()));
      }
      return new Batch(columns, root.getRowCount());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Copies a batch into new Arrow vectors, which the caller closes. */
  public static VectorSchemaRoot toRoot(StructType schema, Batch batch, BufferAllocator allocator) {
    VectorSchemaRoot root = VectorSchemaRoot.create(annotatedSchema(schema), allocator);
    try {
      fill(root, batch);
      return root;
    } catch (RuntimeException e) {
      root.close();
      throw e;
    }
  }

  /** An allocator whose {@code close} fails if anything has leaked. */
  static BufferAllocator allocator() {
    return ArrowUtils.rootAllocator().newChildAllocator("frames", 0, Long.MAX_VALUE);
  }

  static Schema annotatedSchema(StructType schema) {
    List<Field> fields = new ArrayList<>();
    for (Field field : plainSchema(schema).getFields()) {
      Map<String, String> metadata = new HashMap<>(field.getMetadata());
      StructField original = schema.fields()[fields.size()];
      metadata.put(SPARK_FIELD, new StructType().add(original).json());
      FieldType type = new FieldType(field.isNullable(), field.getType(), null, metadata);
      fields.add(new Field(field.getName(), type, field.getChildren()));
    }
    return new Schema(fields);
  }

  /** The Spark field that an Arrow field was written from, unless it has been changed since. */
  static Optional<StructField> annotation(Field field) {
    return Optional.ofNullable(field.getMetadata().get(SPARK_FIELD))
        // Reading a user-defined type would load whatever class the file names.
        .filter(json -> !json.contains("\"udt\""))
        .map(json -> ((StructType) DataType.fromJson(json)).fields()[0])
        .filter(original -> hasLayoutOf(field, original.dataType()))
        .map(
            original ->
                new StructField(
                    field.getName(), original.dataType(), field.isNullable(), original.metadata()));
  }

  /** Whether a field's vectors are laid out as Spark lays out this type. */
  static boolean hasLayoutOf(Field field, DataType type) {
    return sameLayout(field, plainSchema(new StructType().add("c", type)).getFields().get(0));
  }

  static void fill(VectorSchemaRoot root, Batch batch) {
    for (int i = 0; i < batch.columns().size(); i++) {
      write(batch.column(i), root.getVector(i));
    }
    root.setRowCount(batch.rows());
  }

  /** Reads a vector that has Spark's layout for the type. */
  static Vec read(FieldVector source, DataType type, int rows) {
    if (!(Vec.empty(type, 0) instanceof NumberVec target) || !hasWidth(target, source)) {
      return ColumnVectors.oneByOne(new ArrowColumnVector(source), type, rows);
    }
    target.read(view(source.getDataBuffer(), rows, target.width()), rows);
    if (source.getNullCount() > 0) {
      IntStream.range(0, rows).filter(source::isNull).forEach(target.nulls()::set);
    }
    return target;
  }

  private static void write(Vec source, FieldVector target) {
    int rows = source.size();
    if (source instanceof NumberVec numbers && hasWidth(numbers, target)) {
      ((BaseFixedWidthVector) target).allocateNew(rows);
      numbers.write(view(target.getDataBuffer(), rows, numbers.width()), 0, rows);
      writeNulls(source, target);
    } else if (source instanceof TextVec any && target instanceof VarCharVector strings) {
      FlatTextVec text = any.flat();
      int[] offsets = text.spans().offsets();
      int bytes = offsets[rows];
      strings.allocateNew(bytes, rows);
      strings.getDataBuffer().setBytes(0, text.data(), 0, bytes);
      view(strings.getOffsetBuffer(), rows + 1, 4).asIntBuffer().put(offsets, 0, rows + 1);
      strings.setLastSet(rows - 1);
      writeNulls(source, target);
    } else {
      target.clear();
      ArrowWriter writer = ArrowWriter.create(VectorSchemaRoot.of(target));
      InternalValues.rows(new Batch(List.of(source), rows)).forEachRemaining(writer::write);
      writer.finish();
    }
  }

  private static void writeNulls(Vec source, FieldVector target) {
    ArrowBuf validity = target.getValidityBuffer();
    validity.setOne(0L, (source.size() + 7L) / 8);
    source.nulls().stream().forEach(row -> BitVectorHelper.unsetBit(validity, row));
  }

  private static boolean hasWidth(NumberVec vector, FieldVector arrow) {
    return arrow instanceof BaseFixedWidthVector fixed && fixed.getTypeWidth() == vector.width();
  }

  private static ByteBuffer view(ArrowBuf buffer, int values, int width) {
    return buffer.nioBuffer(0, Math.multiplyExact(values, width)).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static Schema plainSchema(StructType schema) {
    return ArrowUtils.toArrowSchema(schema, "UTC", false, false, true);
  }

  private static boolean sameLayout(Field actual, Field expected) {
    List<Field> children = actual.getChildren();
    boolean named = actual.getType() instanceof org.apache.arrow.vector.types.pojo.ArrowType.Struct;
    return actual.getDictionary() == null
        && actual.getType().equals(expected.getType())
        && children.size() == expected.getChildren().size()
        && IntStream.range(0, children.size())
            .allMatch(i -> samePart(children.get(i), expected.getChildren().get(i), named));
  }

  private static boolean samePart(Field actual, Field expected, boolean named) {
    return sameLayout(actual, expected)
        && actual.isNullable() == expected.isNullable()
        && (!named || actual.getName().equals(expected.getName()));
  }
}
