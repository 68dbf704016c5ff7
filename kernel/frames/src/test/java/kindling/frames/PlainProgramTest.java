package kindling.frames;

import static kindling.frames.Checks.*;
import static kindling.frames.Frames.*;
import static org.assertj.core.api.Assertions.assertThat;
import static tech.tablesaw.aggregate.AggregateFunctions.*;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import kindling.frames.embed.Embedding;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.ColumnType;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.columns.Column;

/** Each test starts a JVM of its own, with no kernel, extension or frames setting. */
class PlainProgramTest {
  private static final int HEAP_MB = 256;

  @TempDir Path folder;

  /** The program in docs/frames.md. */
  static final class Centre {
    public static void main(String[] args) {
      SparkSession spark =
          SparkSession.builder().master("local[2]").config("spark.ui.enabled", false).getOrCreate();
      Dataset<Row> fares = toSpark("id long, v double", row(1, 1.0), row(1, 2.0), row(2, 5.0));
      Dataset<Row> centred =
          applyInFrames(
              fares.groupBy("id"),
              g -> g.assign("v", g.doubleColumn("v").subtract(g.doubleColumn("v").mean())),
              "id long, v double");
      var twice = vectorUdf("double", (DoubleColumn v) -> v.multiply(2));
      System.out.println(
          toFrame(centred.withColumn("v", twice.apply("v")))
              .sortOn("v")
              .doubleColumn("v")
              .asList());
      spark.stop();
    }
  }

  /** Works on far more data than its heap holds. */
  static final class SmallHeap {
    public static void main(String[] args) {
      SparkSession spark =
          SparkSession.builder()
              .master("local[2]")
              .config("spark.ui.enabled", false)
              .config("spark.testing.reservedMemory", 96 << 20)
              .config("spark.sql.shuffle.partitions", 8)
              .getOrCreate();
      Dataset<Row> kilobytes =
          spark
              .range(0, 5 * HEAP_MB * 1024, 1, 4)
              .selectExpr("id % 50000 k", "repeat(lpad(id, 8, '0'), 128) text");
      Dataset<Row> sizes =
          applyInFrames(
              kilobytes.groupBy("k"),
              g -> Frame.oneRow("n", g.stringColumn("text").length().sum()),
              "n long");
      System.out.println((long) toFrame(sizes).longColumn("n").sum() >> 20);
      for (Runnable tooLarge :
          List.<Runnable>of(
              () -> toFrame(kilobytes),
              () ->
                  applyInFrames(
                          kilobytes
                              .where("id < 300000")
                              .groupBy(org.apache.spark.sql.functions.lit("all").as("key")),
                          g -> g,
                          kilobytes.schema())
                      .count())) {
        System.out.println(refusal(tooLarge::run).actual().getMessage());
      }
      System.out.println(toFrame(spark.range(3)).rowCount());
      spark.stop();
    }
  }

  /** Two threads each make a different kind of column first, which can hang plain Tablesaw. */
  static final class TwoThreads {
    public static void main(String[] args) throws InterruptedException {
      CyclicBarrier start = new CyclicBarrier(2);
      List<Lambda0<Column<?>>> makers =
          List.of(() -> DoubleColumn.create("d"), () -> LongColumn.create("n"));
      Set<Boolean> singletons = ConcurrentHashMap.newKeySet();
      List<Callable<Boolean>> threads = new ArrayList<>();
      for (Lambda0<Column<?>> maker : makers) {
        threads.add(
            () -> {
              start.await();
              Embedding.initialise();
              ColumnType type = maker.apply().type();
              return singletons.add(type == ColumnType.DOUBLE || type == ColumnType.LONG);
            });
      }
      var pool = java.util.concurrent.Executors.newFixedThreadPool(2);
      pool.invokeAll(threads);
      pool.shutdown();
      Embedding.warmUp();
      System.out.println(singletons);
    }
  }

  @Test
  void worksAndPrintsNothingOfItsOwn() throws Exception {
    assertThat(run(Centre.class, 1024)).containsExactly("[-1.0, 0.0, 1.0]");
  }

  @Test
  void memoryFollowsTheGroupAndOversizedResultsAreRefused() throws Exception {
    assertThat(run(SmallHeap.class, HEAP_MB))
        .satisfiesExactly(
            megabytes -> assertThat(megabytes).isEqualTo(String.valueOf(5 * HEAP_MB)),
            collect ->
                assertThat(collect)
                    .startsWith("toFrame stopped")
                    .contains("a third of the driver's free memory"),
            group -> assertThat(group).startsWith("The group key = \"all\" is too large"),
            afterwards -> assertThat(afterwards).isEqualTo("3"));
  }

  @Test
  void firstUseFromTwoThreadsEnds() throws Exception {
    assertThat(run(TwoThreads.class, HEAP_MB)).containsExactly("[true]");
  }

  private List<String> run(Class<?> program, int heapMb) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of(
            "-Xmx" + heapMb + "m",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            program.getName()));
    // The JVM's own warnings about Spark's options start with this word.
    return Processes.run(folder, command)
        .lines()
        .filter(line -> !line.startsWith("WARNING"))
        .toList();
  }
}
