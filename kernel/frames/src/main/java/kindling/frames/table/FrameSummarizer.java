package kindling.frames.table;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import kindling.frames.Frame;
import kindling.frames.FrameException;
import tech.tablesaw.aggregate.AggregateFunction;
import tech.tablesaw.aggregate.Summarizer;
import tech.tablesaw.api.CategoricalColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;
import tech.tablesaw.selection.Selection;

/**
 * Tablesaw's summary builder on exact keys, with pandas' statistics. Groups come in the order of
 * their keys, and missing keys form groups of their own at the end.
 */
public final class FrameSummarizer extends Summarizer {
  private final Table table;
  private final List<? extends Column<?>> columns;
  private final List<AggregateFunction<?, ?>> functions;
  private Supplier<Frame> result = this::ofAllRows;

  /** Starts a summary of some columns of a table. */
  public FrameSummarizer(
      Table table, List<? extends Column<?>> columns, AggregateFunction<?, ?>... functions) {
    super(table, List.<String>of(), functions);
    this.table = table;
    this.columns = columns;
    this.functions = List.of(functions);
    for (Column<?> column : columns) {
      Tables.requireLength(column, table.rowCount());
      requireCompatible(column, this.functions);
    }
  }

  /** Refuses a column that none of the functions applies to, which Tablesaw would silently omit. */
  static void requireCompatible(Column<?> column, List<AggregateFunction<?, ?>> functions) {
    if (functions.stream().noneMatch(function -> function.isCompatibleColumn(column.type()))) {
      Columns.requireReadable(column);
      throw new FrameException(
          String.format(
              "None of %s applies to the column %s, whose type is %s. Cast it in Spark first, or"
                  + " aggregate it there.",
              functions, column.name(), Columns.typeName(column)));
    }
  }

  @Override
  public Frame by(String... names) {
    return byKeys(Tables.columns(table, names));
  }

  @Override
  public Frame by(CategoricalColumn<?>... keys) {
    return byKeys(List.of(keys));
  }

  @Override
  public Frame by(int step) {
    if (step < 1) {
      throw new FrameException("A group needs at least 1 row, but the step is " + step + ".");
    }
    int[][] groups = new int[table.rowCount() / step][];
    Arrays.setAll(groups, group -> IntStream.range(group * step, (group + 1) * step).toArray());
    return summarise(Frame.create(IntColumn.indexColumn("Group", groups.length, 1)), groups);
  }

  @Override
  public FrameSummarizer groupBy(String... names) {
    result = () -> by(names);
    return this;
  }

  @Override
  public FrameSummarizer groupBy(CategoricalColumn<?>... keys) {
    result = () -> by(keys);
    return this;
  }

  @Override
  public FrameSummarizer groupBy(int step) {
    result = () -> by(step);
    return this;
  }

  @Override
  public Frame apply() {
    return result.get();
  }

  @Override
  public Frame having(Function<Table, Selection> condition) {
    return apply().where(condition);
  }

  private Frame ofAllRows() {
    return summarise(Frame.create(), new int[][] {IntStream.range(0, table.rowCount()).toArray()});
  }

  private Frame byKeys(List<? extends Column<?>> keys) {
    int[][] groups = Keys.of(keys, table.rowCount()).sortedGroups();
    return summarise(Aggregation.keysOf(keys, groups), groups);
  }

  private Frame summarise(Frame keys, int[][] groups) {
    for (Column<?> column : columns) {
      for (AggregateFunction<?, ?> function : functions) {
        if (function.isCompatibleColumn(column.type())) {
          Tables.addUnderFreeName(keys, Statistics.summarise(column, groups, function));
        } else {
          Columns.requireReadable(column);
        }
      }
    }
    return keys.setName(table.name() == null ? "Summary" : table.name() + " summary");
  }
}
