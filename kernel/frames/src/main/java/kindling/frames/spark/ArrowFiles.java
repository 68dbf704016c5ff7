package kindling.frames.spark;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import kindling.frames.FrameException;
import kindling.frames.vector.Batch;
import kindling.frames.vector.Rows;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.spark.sql.types.StructType;

/** Reads and writes Arrow IPC files, which pandas calls Feather. */
public final class ArrowFiles {
  private static final int BATCH_ROWS = 1 << 16;
  private static final byte[] FILE_START = "ARROW1".getBytes(StandardCharsets.US_ASCII);
  private static final byte[] STREAM_START = {-1, -1, -1, -1};

  private ArrowFiles() {}

  /** Writes the file format. A file that is there already is replaced only on success. */
  public static void write(Rows rows, Path path) {
    Path draft = path.resolveSibling("." + UUID.randomUUID() + ".arrow");
    try {
      try {
        writeNew(rows, draft);
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (NoSuchFileException e) {
      throw new FrameException("Cannot write " + path + ": its folder does not exist.", e);
    } catch (IOException e) {
      throw new FrameException("Cannot write " + path + ": " + e, e);
    }
  }

  /** Reads the file or the stream format, compressed or not. */
  public static Rows read(Path path) {
    try (BufferAllocator allocator = ArrowBatches.allocator();
        ArrowReader reader = open(path, allocator)) {
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      ArrowImport source = new ArrowImport(reader);
      StructType schema = source.schema(root.getSchema().getFields());
      List<Batch> batches = new ArrayList<>();
      while (reader.loadNextBatch()) {
        batches.add(source.batch(root, schema));
      }
      return new Rows(schema, Batch.concat(Schemas.types(schema), batches));
    } catch (FrameException e) {
      throw e;
    } catch (NoSuchFileException e) {
      throw new FrameException("There is no file " + path.toAbsolutePath() + ".", e);
    } catch (IOException | RuntimeException e) {
      throw new FrameException("Cannot read " + path + " as an Arrow file: " + e.getMessage(), e);
    }
  }

  private static void writeNew(Rows rows, Path path) throws IOException {
    try (BufferAllocator allocator = ArrowBatches.allocator();
        VectorSchemaRoot root =
            VectorSchemaRoot.create(ArrowBatches.annotatedSchema(rows.schema()), allocator);
        FileChannel file =
            FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        ArrowFileWriter writer = new ArrowFileWriter(root, null, file)) {
      writer.start();
      Iterator<Batch> batches = Batch.resize(List.of(rows.batch()).iterator(), 1, BATCH_ROWS);
      while (batches.hasNext()) {
        ArrowBatches.fill(root, batches.next());
        writer.writeBatch();
      }
      writer.end();
    }
  }

  private static ArrowReader open(Path path, BufferAllocator allocator) throws IOException {
    byte[] start;
    try (InputStream in = Files.newInputStream(path)) {
      start = in.readNBytes(FILE_START.length);
    }
    if (Arrays.equals(start, FILE_START)) {
      return new ArrowFileReader(
          FileChannel.open(path), allocator, CommonsCompressionFactory.INSTANCE);
    }
    if (Arrays.equals(Arrays.copyOf(start, STREAM_START.length), STREAM_START)) {
      return new ArrowStreamReader(
          FileChannel.open(path), allocator, CommonsCompressionFactory.INSTANCE);
    }
    throw new FrameException(
        path + " is not an Arrow IPC file. Read CSV, JSON and Parquet with spark.read().");
  }
}
