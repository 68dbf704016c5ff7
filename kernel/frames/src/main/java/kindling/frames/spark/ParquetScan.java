package kindling.frames.spark;

import static kindling.frames.spark.ParquetPages.require;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import kindling.frames.FrameException;
import kindling.frames.vector.DecimalVec;
import kindling.frames.vector.NumberVec;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.executor.InputMetrics;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.slf4j.LoggerFactory;

/**
 * Decodes ordinary Parquet files into a frame's arrays, in the partitions that Spark planned. On
 * anything unusual or damaged it gives up, so that Spark's reader gives the answer or the error.
 */
final class ParquetScan {
  /** A larger buffer would be put straight among the heap's long-lived objects. */
  private static final int BUFFER_BYTES = 1 << 20;

  private final List<StructField> fields;
  private final List<FilePartition> partitions;
  private final Configuration hadoop;
  private final SizeLimit limit;
  private final ScanTarget target;
  private volatile boolean givenUp;

  private ParquetScan(FileSourceScanExec scan, List<StructField> fields, SizeLimit limit) {
    this.fields = fields;
    this.limit = limit;
    partitions = Scala.list(((FileScanRDD) scan.inputRDD()).filePartitions());
    hadoop = scan.session().sessionState().newHadoopConfWithOptions(scan.relation().options());
    List<Long> counts = partitions.parallelStream().map(this::count).toList();
    target = new ScanTarget(fields.stream().map(StructField::dataType).toList(), counts, limit);
  }

  /** Reads the scan's columns at these positions, or nothing. */
  static Optional<Pieces> read(FileSourceScanExec scan, int[] positions, SizeLimit limit) {
    StructField[] stored = scan.requiredSchema().fields();
    SQLConf conf = scan.conf();
    if (scan.relation().fileFormat().getClass() != ParquetFileFormat.class
        || scan.output().size() != stored.length
        || Arrays.stream(positions).distinct().count() != positions.length
        || !conf.parquetVectorizedReaderEnabled()
        || conf.parquetFieldIdReadEnabled()
        || conf.isParquetINT96TimestampConversion()) {
      return Optional.empty();
    }
    ParquetScan reader;
    try {
      reader =
          new ParquetScan(scan, Arrays.stream(positions).mapToObj(i -> stored[i]).toList(), limit);
    } catch (UncheckedIOException unusual) {
      return Optional.empty();
    }
    int tasks = reader.partitions.size();
    SQLMetric scanned = scan.longMetric("numOutputRows");
    Handover<ParquetScan> driver = new Handover<>(reader);
    try {
      JavaSparkContext.fromSparkContext(scan.sparkContext())
          .parallelize(IntStream.range(0, tasks).boxed().toList(), Math.max(tasks, 1))
          .foreach(partition -> scanned.add(driver.get().tryToFill(partition)));
    } finally {
      driver.withdraw();
    }
    if (reader.givenUp) {
      limit.reset();
      scanned.reset();
      return Optional.empty();
    }
    return Optional.of(new Pieces(reader.target.columns(), reader.target.rows()));
  }

  private long count(FilePartition partition) {
    long rows = 0;
    for (PartitionedFile file : partition.files()) {
      try (ParquetFileReader reader = open(file)) {
        for (ColumnChunkMetaData chunk : chunks(reader, columnsOf(reader))) {
          require(ParquetPages.canRead(chunk.getEncodings()));
        }
        rows += reader.getRecordCount();
      } catch (IOException | RuntimeException e) {
        throw new UncheckedIOException(new IOException(e));
      }
    }
    return rows;
  }

  private ParquetFileReader open(PartitionedFile file) throws IOException {
    HadoopInputFile input = HadoopInputFile.fromPath(file.toPath(), hadoop);
    require(input.getLength() == file.fileSize());
    return ParquetFileReader.open(
        input,
        HadoopReadOptions.builder(hadoop, file.toPath())
            .withRange(file.start(), file.start() + file.length())
            .withCodecFactory(new ParquetCodecs(hadoop))
            .withUseHadoopVectoredIo(false)
            .withMaxAllocationInBytes(BUFFER_BYTES)
            .build());
  }

  private MessageType columnsOf(ParquetFileReader reader) throws IOException {
    MessageType all = reader.getFileMetaData().getSchema();
    Type[] wanted = new Type[fields.size()];
    for (int i = 0; i < wanted.length; i++) {
      wanted[i] = all.getType(fields.get(i).name());
      require(ParquetPages.canRead(wanted[i].asPrimitiveType(), fields.get(i).dataType()));
    }
    return new MessageType(all.getName(), wanted);
  }

  private static List<ColumnChunkMetaData> chunks(ParquetFileReader reader, MessageType columns) {
    return reader.getRowGroups().stream()
        .flatMap(group -> group.getColumns().stream())
        .filter(chunk -> columns.containsPath(chunk.getPath().toArray()))
        .toList();
  }

  /** Returns the number of rows that it read. */
  private long tryToFill(int partition) {
    try {
      return fill(partition);
    } catch (FrameException tooLarge) {
      throw tooLarge;
    } catch (IOException | RuntimeException unusual) {
      LoggerFactory.getLogger(ParquetScan.class).info("Spark will read these files", unusual);
      givenUp = true;
      return 0;
    }
  }

  private long fill(int partition) throws IOException {
    Filler filler = new Filler();
    InputMetrics input = TaskContext.get().taskMetrics().inputMetrics();
    int at = target.start(partition);
    for (PartitionedFile file : partitions.get(partition).files()) {
      try (ParquetFileReader reader = open(file)) {
        MessageType schema = columnsOf(reader);
        List<BlockMetaData> groups = reader.getRowGroups();
        for (int group = 0; group < groups.size() && !givenUp; group++) {
          long rows = groups.get(group).getRowCount();
          require(rows <= target.start(partition + 1) - at);
          if (rows > 0) {
            filler.read(reader, group, schema.getColumns(), at);
          }
          at += (int) rows;
          input.incRecordsRead(rows);
        }
        chunks(reader, schema).forEach(chunk -> input.incBytesRead(chunk.getTotalSize()));
      }
    }
    require(at == target.start(partition + 1));
    target.end(partition, filler.parts);
    return (long) at - target.start(partition);
  }

  /** Puts one task's pages in their places. */
  private final class Filler implements ParquetPages.Sink {
    private final ParquetPages pages = new ParquetPages();
    private final LongConsumer counter = limit.forTask();
    private final List<List<Vec>> parts = target.newParts();
    private final List<Vec> pageParts = new ArrayList<>();
    private int column;
    private int at;

    /** Holds the stored bytes of only one column at a time. */
    void read(ParquetFileReader file, int group, List<ColumnDescriptor> columns, int start)
        throws IOException {
      for (column = 0; column < columns.size(); column++) {
        TaskContext.get().killTaskIfInterrupted();
        ColumnDescriptor stored = columns.get(column);
        PrimitiveType layout = stored.getPrimitiveType();
        DataType type = fields.get(column).dataType();
        at = start;
        file.setRequestedSchema(List.of(stored));
        try (PageReadStore chunk = file.readRowGroup(group)) {
          require(
              pages.read(chunk.getPageReader(stored), layout, type, this) == chunk.getRowCount());
        }
        if (!pageParts.isEmpty()) {
          // The garbage collector would move many small parts again and again, but no large one.
          parts.get(column).add(Vec.concat(type, pageParts));
          pageParts.clear();
        }
      }
    }

    @Override
    public void accept(Vec rows) {
      NumberVec whole = target.whole(column);
      if (whole != null) {
        whole.overwrite(at, rows);
      } else {
        counter.accept(rows.bytes());
        pageParts.add(rows);
      }
      at += rows.size();
    }

    @Override
    public void accept(Vec values, int[] picks, int rows, boolean hasNulls) {
      NumberVec whole = target.whole(column);
      if (whole != null) {
        whole.pick(at, values, picks, rows);
        if (hasNulls) {
          markNulls(whole, picks, rows);
        }
      } else {
        // Counted first, as a page of a few bytes can repeat a long text a million times.
        long text = values instanceof TextVec texts ? texts.textBytes(picks, rows) : 0;
        counter.accept(
            text + (long) rows * (values instanceof DecimalVec ? Long.BYTES : Integer.BYTES));
        pageParts.add(values.take(Arrays.copyOf(picks, rows)));
      }
      at += rows;
    }

    private void markNulls(Vec whole, int[] picks, int rows) {
      synchronized (whole) {
        for (int row = 0; row < rows; row++) {
          if (picks[row] < 0) {
            whole.nulls().set(at + row);
          }
        }
      }
    }
  }
}
