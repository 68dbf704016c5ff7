package kindling.frames;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import kindling.frames.embed.Embedding;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import scala.jdk.javaapi.CollectionConverters;
import tech.tablesaw.api.Table;

/** Assertions that the tests share. Rows are read with Spark's own collect, never with toFrame. */
final class Checks {
  private Checks() {}

  /** The first column's values, in order. */
  static List<Object> values(Dataset<?> dataset) {
    return dataset.toDF().collectAsList().stream().map(row -> plain(row.get(0))).toList();
  }

  /** A column's exact values. */
  static List<Object> values(Frame frame, String column) {
    return frame.objectColumn(column).asList().stream().map(Checks::plain).toList();
  }

  /** Rows as lists whose {@code equals} tells apart all that Spark can, such as 0.0 and -0.0. */
  static List<Object> rows(Dataset<?> dataset) {
    return dataset.toDF().collectAsList().stream().map(Checks::plain).toList();
  }

  static List<Object> rows(Row... rows) {
    return Arrays.stream(rows).map(Checks::plain).toList();
  }

  static List<Object> rows(Table table) {
    return IntStream.range(0, table.rowCount())
        .<Object>mapToObj(
            row ->
                IntStream.range(0, table.columnCount())
                    .mapToObj(column -> plain(Embedding.cell(table, row, column)))
                    .toList())
        .toList();
  }

  static void assertRows(Table table, Row... expected) {
    assertThat(rows(table)).isEqualTo(rows(expected));
  }

  /** Compares in any order. */
  static void assertRows(Dataset<?> dataset, Row... expected) {
    assertSameRows(rows(dataset), rows(expected));
  }

  static void assertSameRows(Dataset<?> actual, Dataset<?> expected) {
    assertSameRows(rows(actual), rows(expected));
  }

  static void assertSameRows(List<Object> actual, List<Object> expected) {
    Map<Object, Integer> surplus = new HashMap<>();
    actual.forEach(row -> surplus.merge(row, 1, Integer::sum));
    expected.forEach(row -> surplus.merge(row, -1, Integer::sum));
    surplus.values().removeIf(count -> count == 0);
    assertThat(surplus).as("rows, and how many more of each there are than expected").isEmpty();
  }

  /** Runs code that must fail, and gives the outermost error that is meant for students. */
  static AbstractThrowableAssert<?, ?> refusal(ThrowingCallable code) {
    Throwable thrown = catchThrowable(code);
    assertThat(thrown).as("the error").isNotNull();
    return assertThat(
        Throwables.getCausalChain(thrown).stream()
            .filter(FrameException.class::isInstance)
            .findFirst()
            .orElseThrow(() -> new AssertionError("No FrameException", thrown)));
  }

  /** Counts the jobs that some code starts, by the ids that Spark gives out one after another. */
  static int jobsDuring(SparkSession spark, Runnable code) {
    int before = nextJobId(spark);
    code.run();
    return nextJobId(spark) - before - 1;
  }

  private static int nextJobId(SparkSession spark) {
    var context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    return context.emptyRDD().countAsync().jobIds().stream().findFirst().orElseThrow();
  }

  private static Object plain(Object value) {
    if (value instanceof Row row) {
      return IntStream.range(0, row.size()).mapToObj(i -> plain(row.get(i))).toList();
    } else if (value instanceof scala.collection.Seq<?> seq) {
      return plain(CollectionConverters.asJava(seq));
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      return plain(CollectionConverters.asJava(map));
    } else if (value instanceof List<?> list) {
      return list.stream().map(Checks::plain).toList();
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, Object> entries = new HashMap<>();
      map.forEach((key, entry) -> entries.put(plain(key), plain(entry)));
      return entries;
    } else if (value instanceof org.apache.spark.unsafe.types.VariantVal variant) {
      return variant.toString();
    }
    return value instanceof byte[] bytes ? "0x" + HexFormat.of().formatHex(bytes) : value;
  }
}
