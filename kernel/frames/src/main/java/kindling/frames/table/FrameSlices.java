package kindling.frames.table;

import com.google.common.collect.ListMultimap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kindling.frames.Frame;
import tech.tablesaw.aggregate.AggregateFunction;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;
import tech.tablesaw.selection.Selection;
import tech.tablesaw.table.TableSlice;
import tech.tablesaw.table.TableSliceGroup;

/** Tablesaw's groups of rows, in order of first appearance, with exact keys and exact copies. */
public final class FrameSlices extends TableSliceGroup {
  private final List<? extends Column<?>> keys;
  private final int[][] groups;

  /** Splits a table by columns of any type. */
  public FrameSlices(Table table, List<? extends Column<?>> keys) {
    super(table, keys.stream().map(Column::name).toArray(String[]::new));
    this.keys = keys;
    groups = Keys.of(keys, table.rowCount()).groups().rows();
    for (int[] rows : groups) {
      String name =
          keys.stream()
              .map(key -> key.getString(rows[0]))
              .collect(Collectors.joining(SPLIT_STRING));
      addSlice(new Slice(table, rows).setName(name));
    }
  }

  @Override
  public Frame aggregate(String column, AggregateFunction<?, ?>... functions) {
    return (Frame) super.aggregate(column, functions);
  }

  @Override
  public Frame aggregate(ListMultimap<String, AggregateFunction<?, ?>> functions) {
    Frame summary = Aggregation.keysOf(keys, groups);
    functions.forEach(
        (name, function) -> {
          Column<?> column = Tables.column(getSourceTable(), name);
          FrameSummarizer.requireCompatible(column, List.of(function));
          summary.addColumns(Statistics.summarise(column, groups, function));
        });
    return summary;
  }

  private static final class Slice extends TableSlice {
    Slice(Table table, int[] rows) {
      super(table, Selection.with(rows));
    }

    @Override
    public Column<?> column(int index) {
      return Columns.take(getTable().column(index), rows());
    }

    @Override
    public Frame asTable() {
      return Tables.take(getTable(), rows()).setName(name());
    }

    private int[] rows() {
      return IntStream.range(0, rowCount()).map(this::mappedRowNumber).toArray();
    }
  }
}
