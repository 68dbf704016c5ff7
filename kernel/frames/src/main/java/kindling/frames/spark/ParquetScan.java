package kindling.frames.spark;

import static kindling.frames.spark.ParquetPages.require;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import kindling.frames.FrameException;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.MessageType;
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
import org.apache.spark.sql.types.StructField;
import org.slf4j.LoggerFactory;

/**
 * Decodes ordinary Parquet files into a frame's arrays, in the partitions that Spark planned. On
 * anything unusual or damaged it gives up, so that Spark's reader gives the answer or the error.
 */
final class ParquetScan {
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
        columnsOf(reader);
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
        reader.setRequestedSchema(schema);
        List<ColumnDescriptor> columns = schema.getColumns();
        for (PageReadStore next; !givenUp && (next = reader.readNextRowGroup()) != null; ) {
          try (PageReadStore group = next) {
            require(group.getRowCount() <= target.start(partition + 1) - at);
            filler.read(group, columns, at);
            at += (int) group.getRowCount();
            input.incRecordsRead(group.getRowCount());
          }
        }
        input.incBytesRead(
            reader.getRowGroups().stream()
                .map(BlockMetaData::getColumns)
                .flatMap(List::stream)
                .filter(chunk -> schema.containsPath(chunk.getPath().toArray()))
                .mapToLong(chunk -> chunk.getTotalSize())
                .sum());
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
    private int column;
    private int at;

    void read(PageReadStore group, List<ColumnDescriptor> columns, int start) throws IOException {
      for (column = 0; column < columns.size(); column++) {
        TaskContext.get().killTaskIfInterrupted();
        ColumnDescriptor stored = columns.get(column);
        at = start;
        long rows =
            pages.read(
                group.getPageReader(stored),
                stored.getPrimitiveType(),
                fields.get(column).dataType(),
                this);
        require(rows == group.getRowCount());
      }
    }

    @Override
    public void accept(Vec values, int[] picks, int rows, boolean hasNulls) {
      Vec whole = target.whole(column);
      if (whole != null) {
        ColumnVectors.pickInto(whole, at, values, picks, rows, hasNulls);
      } else {
        // Counted first, as a page of a few bytes can repeat a long text a million times.
        long bytes = (long) Integer.BYTES * rows;
        for (int row = 0; values instanceof TextVec text && row < rows; row++) {
          bytes += picks[row] < 0 ? 0 : text.length(picks[row]);
        }
        counter.accept(bytes);
        parts.get(column).add(values.take(Arrays.copyOf(picks, rows)));
      }
      at += rows;
    }
  }
}
