package kindling.frames;

import static kindling.frames.Checks.*;
import static kindling.frames.Frames.*;
import static org.assertj.core.api.Assertions.assertThat;
import static tech.tablesaw.aggregate.AggregateFunctions.*;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kindling.frames.table.FrameReader;
import kindling.frames.table.FrameSummarizer;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.aggregate.Summarizer;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.ShortColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;
import tech.tablesaw.io.DataFrameReader;
import tech.tablesaw.joining.DataFrameJoiner;
import tech.tablesaw.joining.JoinType;
import tech.tablesaw.table.Relation;

/** Frame's own behaviour, above all where Tablesaw is wrong. It needs no Spark session. */
class FrameTest {
  private final Frame frame =
      Frame.of(
          "k string, v double, n long",
          row("NA", 1, 1),
          row("", Double.NaN, 2),
          row(null, null, 3),
          row("NA", 4, null));

  @Test
  void everyMethodThatReturnsATableReturnsAFrame() throws NoSuchMethodException {
    List<Method> wrong = new ArrayList<>();
    Map<Class<?>, Class<?>> twins =
        Map.of(
            Table.class,
            Frame.class,
            Summarizer.class,
            FrameSummarizer.class,
            DataFrameReader.class,
            FrameReader.class);
    for (Class<?> type : twins.keySet()) {
      for (Method method : type.getMethods()) {
        Class<?> returned =
            twins.get(type).getMethod(method.getName(), method.getParameterTypes()).getReturnType();
        // One reader takes a class that no code outside Tablesaw can name. It calls one that we
        // override.
        boolean overridable =
            Arrays.stream(method.getParameterTypes())
                .noneMatch(parameter -> Modifier.isProtected(parameter.getModifiers()));
        if (overridable
            && List.of(
                    Table.class,
                    Table[].class,
                    Relation.class,
                    Summarizer.class,
                    DataFrameJoiner.class,
                    DataFrameReader.class)
                .contains(returned)) {
          wrong.add(method);
        }
      }
    }
    assertThat(wrong).isEmpty();
    assertRows(Frame.read().csv("a,b\n7,x", "t"), row(7, "x"));
  }

  @Test
  void rowOperationsKeepExactValues() {
    List<Object> all = rows(frame);
    assertThat(rows(frame.rows(2, 1, 1))).containsExactly(all.get(2), all.get(1), all.get(1));
    assertThat(rows(frame.head(-1))).isEqualTo(all.subList(0, 3));
    assertThat(rows(frame.last(3))).isEqualTo(all.subList(1, 4));
    assertThat(rows(frame.dropWhere(t -> t.stringColumn("k").isEqualTo("NA"))))
        .isEqualTo(all.subList(1, 3));
    assertThat(rows(frame.copy().append(frame).dropDuplicateRows())).isEqualTo(all);
    assertThat(rows(frame.sortOn((a, b) -> b.getRowNumber() - a.getRowNumber())))
        .isEqualTo(Lists.reverse(all));
    assertThat(rows(frame.splitOn("k").asTableList().get(1))).containsExactly(all.get(1));
    Frame[] halves = frame.sampleSplit(0.5);
    assertSameRows(rows(halves[0].append(halves[1])), all);
    assertThat(frame.emptyCopy().head().schema()).isEqualTo(frame.schema());
  }

  @Test
  void aNewFrameSharesNothingWithTheOld() {
    List<Object> before = rows(frame);
    for (Frame made :
        List.of(
            frame.copy(),
            frame.assign("w", frame.column("v")),
            frame.reorderColumns("k", "v", "n"))) {
      made.stringColumn("k").set(0, "changed");
      made.doubleColumn("v").set(0, -1.0);
    }
    assertThat(rows(frame)).isEqualTo(before);
    assertThat(frame.columnNames()).containsExactly("k", "v", "n");
  }

  @Test
  void changesInPlaceAreSeenAndSpareTheOtherCells() {
    frame.stringColumn("k").setMissing(0);
    frame.doubleColumn("v").setMissing(0);
    assertThat(frame.stringColumn("k").isMissing(0)).isTrue();
    assertThat(values(frame, "k")).containsExactly(null, "", null, "NA");
    assertThat(values(frame, "v")).containsExactly(null, Double.NaN, null, 4.0);
    frame.doubleColumn("v").sortAscending();
    assertThat(values(frame, "v")).containsExactlyInAnyOrder(null, Double.NaN, null, 4.0);
  }

  @Test
  void appendingKeepsMicrosecondsAndLosesNothingOnFailure() {
    Instant fine = Instant.parse("2020-01-01T00:00:00.000001Z");
    Frame times = Frame.of("at timestamp, n int", row(Instant.EPOCH, 1));
    Frame more = Frame.of("n int, at timestamp", row(2, fine));
    times.append(more).append(more.row(0));
    refusal(() -> times.append(Frame.oneRow("at", fine, "n", 2.5))).hasMessageContaining("2.5");
    assertRows(times, row(Instant.EPOCH, 1), row(fine, 2), row(fine, 2));
  }

  @Test
  void wrongColumnsAreExplained() {
    refusal(() -> frame.doubleColumn("w"))
        .hasMessage("The frame has no column \"w\". Its columns are [k, v, n].");
    refusal(() -> frame.doubleColumn("n")).hasMessageContainingAll("bigint", "longColumn(\"n\")");
    refusal(() -> frame.numberColumn("k")).hasMessageContaining("stringColumn(\"k\")");
    refusal(() -> frame.assign("w", LongColumn.create("w", 5)))
        .hasMessageContainingAll("5 values", "Frame.oneRow");
    refusal(() -> frame.addColumns(LongColumn.create("w"))).hasMessageContaining("0 values");
    refusal(() -> frame.replaceColumn("v", LongColumn.create("v", 1L, 2L)))
        .hasMessageContaining("2 values");
    refusal(() -> frame.addColumns(frame.column("v").copy())).hasMessageContaining("assign");
    refusal(() -> frame.sortOn("-w")).hasMessageContaining("no column \"w\"");
    refusal(() -> frame.dropRows(9)).hasMessageContaining("There is no row 9");
    refusal(() -> frame.rows(4)).hasMessageContaining("There is no row 4");
    refusal(() -> Frame.oneRow("a", 1, "b")).hasMessageContaining("names and values in turn");
    assertThat(frame.columnNames()).containsExactly("k", "v", "n");
    assertThat(frame.selectColumns(2, 0).columnNames()).containsExactly("n", "k");
  }

  @Test
  void sortsStablyAndExactlyWithMissingLast() {
    long big = 1L << 53;
    Frame longs =
        Frame.of(
            "a long, b int",
            row(big + 1, 0),
            row(null, 1),
            row(big, 2),
            row(big + 1, 3),
            row(Long.MIN_VALUE, 4));
    assertThat(values(longs.sortOn("a"), "b")).containsExactly(4, 2, 0, 3, 1);
    assertThat(values(longs.sortDescendingOn("a"), "b")).containsExactly(0, 3, 2, 4, 1);
    assertThat(values(frame.sortOn("-v"), "v")).containsExactly(4.0, 1.0, Double.NaN, null);
    assertThat(
            values(Frame.of("a array<int>", row(List.of(2)), row(List.of(1, 9))).sortOn("a"), "a"))
        .containsExactly(List.of(1, 9), List.of(2));
  }

  @Test
  void aLargeSortOnSeveralKeysIsJavasStableSort() {
    record Item(String s, double v, int place) {}
    var random = new Random(1);
    double[] edges = {
      0.0, -0.0, -1.5, 2, Double.NEGATIVE_INFINITY, Double.MAX_VALUE, -Double.MIN_VALUE
    };
    List<Item> items =
        IntStream.range(0, 50_000)
            .mapToObj(
                i ->
                    new Item(
                        "k" + random.nextInt(40),
                        i % 2 == 0 ? random.nextGaussian() : edges[random.nextInt(edges.length)],
                        i))
            .toList();
    Frame table =
        Frame.of(
            "s string, v double, place int",
            items.stream().map(item -> row(item.s, item.v, item.place)).toArray(Row[]::new));
    var order = Comparator.comparing(Item::s).reversed().thenComparingDouble(item -> item.v + 0.0);
    assertThat(table.sortOn("-s", "v").intColumn("place").asList())
        .isEqualTo(items.stream().sorted(order).map(Item::place).toList());
  }

  @Test
  void numberColumnsPrintAsTablesawsOwnFromAnyThread() {
    DoubleColumn theirs =
        DoubleColumn.create("v", IntStream.range(0, 20_000).mapToDouble(i -> i / 7.0));
    DoubleColumn ours = Frame.create(theirs).copy().doubleColumn("v");
    assertThat(IntStream.range(0, ours.size()).parallel().mapToObj(ours::getString).toList())
        .isEqualTo(IntStream.range(0, theirs.size()).mapToObj(theirs::getString).toList());
  }

  @Test
  void aLargeJoinLosesNoRows() {
    Frame facts = Frame.create(ShortColumn.create("k", new short[2002]));
    IntStream.range(0, 2002)
        .forEach(row -> facts.shortColumn("k").set(row, (short) (1 + row / 1001)));
    Frame lookup = Frame.of("k int, price decimal(3,1)", row(1, 1.5), row(2, 2.5));
    for (Frame joined : List.of(facts.merge(lookup, "k"), facts.joinOn("k").with(lookup).join())) {
      assertRows(
          joined.countBy("price"),
          row(new BigDecimal("1.5"), 1001),
          row(new BigDecimal("2.5"), 1001));
    }
  }

  @Test
  void anOuterJoinWithNothingGivesNulls() {
    Frame joined = Frame.oneRow("k", 1).merge(Frame.of("k int, n int"), JoinType.FULL_OUTER, "k");
    assertRows(joined, row(1, null));
  }

  @Test
  void joinOnKeepsTablesawsOptions() {
    Frame left = Frame.oneRow("a", 1, "v", 2);
    Frame right = Frame.oneRow("b", 1, "v", 3);
    refusal(() -> left.joinOn("a").with(right).rightJoinColumns("b").join())
        .hasMessageContaining("Both tables have a column v");
    Frame joined =
        left.joinOn("a")
            .with(right)
            .rightJoinColumns("b")
            .allowDuplicateColumnNames(true)
            .keepAllJoinKeyColumns(true)
            .join();
    assertThat(joined.columnNames()).containsExactly("a", "v", "b", "T2.v");
  }

  @Test
  void impossibleJoinsAreRefused() {
    refusal(() -> frame.merge(Frame.oneRow("k", 1), "k"))
        .hasMessageContaining("one is string and the other int");
    refusal(() -> frame.merge(frame)).hasMessageContaining("at least one key");
    Frame zeros = Frame.create(IntColumn.create("k", new int[100_000]));
    refusal(() -> zeros.merge(zeros, "k")).hasMessageContaining("10,000,000,000 rows");
  }

  @Test
  void groupsKeepTheirKeys() {
    assertRows(frame.summarize("n", sum).by("k"), row("", 2.0), row("NA", 1.0), row(null, 3.0));
    assertRows(
        frame.splitOn("k").aggregate("n", count), row("NA", 1.0), row("", 1.0), row(null, 1.0));
    assertRows(
        frame.summarize("n", sum).groupBy("k").having(t -> t.numberColumn(1).isGreaterThan(2)),
        row(null, 3.0));
    assertRows(frame.summarize("n", sum).by(2), row(1, 3.0), row(2, 3.0));
    assertRows(frame.summarize("v", mean, count).apply(), row(2.5, 2.0));
    assertRows(frame.missingValueCounts(), row(2.0, 2.0, 1.0));
    assertThat(frame.emptyCopy().summarize("v", mean).by("k").columnNames())
        .containsExactly("k", "Mean [v]");
  }

  @Test
  void summariesThatWouldBeWrongAreRefused() {
    refusal(() -> Frame.oneRow("n", (1L << 53) + 1).summarize("n", max).apply())
        .hasMessageContaining("would be rounded");
    refusal(() -> frame.summarize("k", "v", mean).apply()).hasMessageContaining("column k");
    refusal(() -> Frame.oneRow("n", Long.MIN_VALUE).summarize("n", count, min).apply())
        .hasMessageContaining("objectColumn");
  }

  @Test
  void seventyThousandDistinctStringsWork() {
    Frame many =
        Frame.create(
            StringColumn.create("s", IntStream.range(0, 70_000).mapToObj(i -> "value " + i)));
    many.addColumns(IntColumn.indexColumn("n", 70_000, 0));
    assertThat(many.summarize("n", sum).by("s").rowCount()).isEqualTo(70_000);
    assertThat(many.copy().append(many).dropDuplicateRows().rowCount()).isEqualTo(70_000);
    assertThat(many.xTabCounts("s").rowCount()).isEqualTo(70_000);
    Frame summary = many.summary();
    assertThat(summary.where(summary.stringColumn(0).isEqualTo("Unique")).getString(0, "s"))
        .isEqualTo("70000");
  }

  @Test
  void reshapesWithoutParsingKeys() {
    Frame wide =
        Frame.of("country string, a double, b double", row("NA", 1, 2), row("US", 3, null));
    Frame tall = wide.melt(List.of("country"), wide.numericColumns("a", "b"), true);
    assertRows(tall, row("NA", "a", 1.0), row("NA", "b", 2.0), row("US", "a", 3.0));
    assertThat(rows(tall.cast())).isEqualTo(rows(wide));
    assertThat(rows(tall.pivot("country", "variable", "value", sum))).isEqualTo(rows(wide));
    assertRows(wide.rejectColumns("country").transpose(), row(1.0, 3.0), row(2.0, null));
  }

  @Test
  void crossTabulatesWithoutParsingKeys() {
    Frame pairs =
        Frame.of(
            "a string, b string",
            row("NA", "x"),
            row(null, "total"),
            row("NA", "x"),
            row("NA", "total"));
    assertThat(pairs.xTabCounts("a", "b").columnNames())
        .containsExactly("[labels]", "total", "x", "total_");
    assertRows(
        pairs.xTabCounts("a", "b"), row("NA", 1, 2, 3), row(null, 1, 0, 1), row("Total", 2, 2, 4));
    assertRows(
        pairs.xTabRowPercents("a", "b").last(2),
        row(null, 1.0, 0.0, 1.0),
        row("Total", 0.5, 0.5, 1.0));
    assertRows(pairs.xTabColumnPercents("a", "b").head(1), row("NA", 0.5, 1.0, 0.75));
    assertRows(pairs.xTabTablePercents("a", "b").head(1), row("NA", 0.25, 0.5, 0.75));
    assertRows(pairs.xTabPercents("a"), row("NA", 0.75), row(null, 0.25));
    assertThat(pairs.valueCounts("a").valueCounts("count").columnNames())
        .containsExactly("count", "count_");
  }

  @Test
  void halfOfACharacterIsAnErrorNotAQuestionMark() {
    StringColumn cut = Frame.oneRow("s", "😀").stringColumn("s").substring(0, 1);
    refusal(() -> Frame.create().assign("s", cut)).hasMessageContaining("half of a character");
    refusal(() -> Frame.oneRow("s", cut.get(0))).hasMessageContaining("half of a character");
    assertRows(Table.create(cut), row(cut.get(0)));
  }

  @Test
  void missingValuesAreDroppedOrFilled() {
    assertThat(values(frame.dropMissing("v"), "v")).containsExactly(1.0, 4.0);
    assertRows(frame.dropRowsWithMissingValues(), row("NA", 1.0, 1L));
    assertThat(values(frame.fillMissing("v", 0), "v")).containsExactly(1.0, 0.0, 0.0, 4.0);
    assertThat(values(frame.fillMissing("k", "?"), "k")).containsExactly("NA", "?", "?", "NA");
    refusal(() -> frame.fillMissing("n", 0.5)).hasMessageContaining("0.5");
  }

  @Test
  void aStringColumnFromSparkAnswersAsTablesawsOwn() {
    StringColumn ours =
        Frame.of("s string", row("b"), row((Object) null), row("a"), row("b")).stringColumn("s");
    StringColumn theirs = StringColumn.create("s", "b", "", "a", "b");
    List<Function<StringColumn, Object>> questions =
        List.of(
            StringColumn::asList,
            StringColumn::asSet,
            StringColumn::countUnique,
            StringColumn::countMissing,
            s -> s.countOccurrences("b"),
            s -> s.firstIndexOf("a"),
            s -> Lists.newArrayList(s.isIn("a", "z")),
            s -> Lists.newArrayList(s.isNotEqualTo("b")),
            s -> List.of(s.equals(0, 3), s.equals(0, 2)),
            s -> new HashSet<>(rows(s.countByCategory())),
            s -> s.getDummies().stream().collect(Collectors.toMap(Column::name, Column::asList)),
            s -> Table.create(s).splitOn("s").size(),
            s -> {
              s.append("c").sortDescending();
              return s.asList();
            });
    for (Function<StringColumn, Object> question : questions) {
      assertThat(question.apply(ours)).isEqualTo(question.apply(theirs));
    }
  }

  @Test
  void anObjectColumnWorksInAPlainTable() {
    ObjectColumn<BigDecimal> money =
        ObjectColumn.create(
            "m", Arrays.asList(BigDecimal.TEN, null, BigDecimal.ONE, BigDecimal.TEN));
    Table table = Table.create(money);
    assertRows(
        table.dropDuplicateRows().sortOn("m"),
        row(BigDecimal.ONE),
        row(BigDecimal.TEN),
        row((Object) null));
    assertThat(money.eval(value -> value.intValue() > 1)).containsExactly(0, 3);
    assertThat(money.lag(1).asList()).containsExactly(null, BigDecimal.TEN, null, BigDecimal.ONE);
    assertThat(money.countUnique()).isEqualTo(3);
    money.sortDescending();
    assertThat(money.asList())
        .containsExactly(BigDecimal.TEN, BigDecimal.TEN, BigDecimal.ONE, null);
  }

  @Test
  void badArrowFilesAreExplained(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("f.arrow");
    refusal(() -> Frame.readArrow(file)).hasMessageStartingWith("There is no file");
    refusal(() -> frame.writeArrow(file.resolve("deeper")))
        .hasMessageContaining("folder does not exist");
    Files.writeString(file, "a,b\n1,2\n");
    refusal(() -> Frame.readArrow(file)).hasMessageContaining("is not an Arrow IPC file");
    frame.writeArrow(file);
    byte[] whole = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(whole, whole.length / 2));
    refusal(() -> Frame.readArrow(file)).hasMessageStartingWith("Cannot read");
    assertThat(folder.toFile().list()).containsExactly("f.arrow");
    assertThat(org.apache.spark.sql.util.ArrowUtils.rootAllocator().getAllocatedMemory()).isZero();
  }
}
