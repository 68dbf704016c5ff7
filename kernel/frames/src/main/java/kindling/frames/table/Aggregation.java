package kindling.frames.table;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kindling.frames.Frame;
import kindling.frames.spark.Schemas;
import kindling.frames.vector.Groups;
import kindling.frames.vector.Misfit;
import kindling.frames.vector.Vec;
import kindling.frames.vector.Words;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import tech.tablesaw.aggregate.AggregateFunction;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.NumericColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/**
 * Grouped summaries and reshaping, on exact keys. Tablesaw's own print each key and parse it back.
 */
public final class Aggregation {
  private Aggregation() {}

  /** One row for each group: its keys. */
  static Frame keysOf(List<? extends Column<?>> keys, int[][] groups) {
    int[] firstRows = Keys.firstRows(groups);
    return Frame.create(keys.stream().map(key -> Columns.take(key, firstRows)));
  }

  /** Counts the rows of each group, in key order. */
  public static Frame countBy(List<? extends Column<?>> keys, int rows) {
    int[][] groups = Keys.of(keys, rows).sortedGroups();
    int[] counts = Arrays.stream(groups).mapToInt(group -> group.length).toArray();
    return Tables.addUnderFreeName(keysOf(keys, groups), IntColumn.create("Count", counts));
  }

  /** One row for each value of {@code rows}, and one column for each value of {@code headings}. */
  public static Frame pivot(
      List<? extends Column<?>> rows,
      Column<?> headings,
      Column<?> values,
      AggregateFunction<?, ?> function) {
    FrameSummarizer.requireCompatible(values, List.of(function));
    int size = values.size();
    int[][] rowGroups = Keys.of(rows, size).sortedGroups();
    int[] resultRowOf = new int[size];
    for (int group = 0; group < rowGroups.length; group++) {
      for (int row : rowGroups[group]) {
        resultRowOf[row] = group;
      }
    }
    Frame pivot = keysOf(rows, rowGroups);
    for (int[] underHeading : Keys.of(List.of(headings), size).sortedGroups()) {
      Map<Integer, IntArrayList> cells = new LinkedHashMap<>();
      for (int row : underHeading) {
        cells.computeIfAbsent(resultRowOf[row], unused -> new IntArrayList()).add(row);
      }
      int[] picks = new int[rowGroups.length];
      Arrays.fill(picks, -1);
      int next = 0;
      for (int resultRow : cells.keySet()) {
        picks[resultRow] = next++;
      }
      int[][] groups = cells.values().stream().map(IntArrayList::toIntArray).toArray(int[][]::new);
      String name = Words.text(Columns.value(headings, underHeading[0]));
      Tables.addUnderFreeName(
          pivot, Columns.take(Statistics.summarise(values, groups, function), picks, name));
    }
    return pivot;
  }

  /** One row for each row and measure, with the rows of equal ids together as Tablesaw has them. */
  public static Frame melt(
      Table table, List<Column<?>> ids, List<NumericColumn<?>> measures, boolean dropMissing) {
    Groups groups = Keys.of(ids, table.rowCount()).groups();
    List<Vec> values = measures.stream().map(Aggregation::doubles).toList();
    IntArrayList rows = new IntArrayList();
    IntArrayList cells = new IntArrayList();
    StringColumn variables = StringColumn.create(Table.MELT_VARIABLE_COLUMN_NAME);
    for (int row : groups.order(groups.starts())) {
      for (int i = 0; i < measures.size(); i++) {
        if (!dropMissing || !measures.get(i).isMissing(row)) {
          rows.add(row);
          cells.add(i * table.rowCount() + row);
          variables.append(measures.get(i).name());
        }
      }
    }
    StructField value = Schemas.field(Table.MELT_VALUE_COLUMN_NAME, DataTypes.DoubleType);
    Vec stacked = Vec.concat(DataTypes.DoubleType, values).take(cells.toIntArray());
    return Tables.take(Frame.create(table.name(), ids), rows.toIntArray())
        .addColumns(variables, ColumnMaker.make(value, stacked));
  }

  private static Vec doubles(Column<?> column) {
    try {
      return ColumnReader.read(column, DataTypes.DoubleType);
    } catch (Misfit e) {
      throw e.explain("melt makes doubles, and the column " + column.name() + " holds");
    }
  }
}
