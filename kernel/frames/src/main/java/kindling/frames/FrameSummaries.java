package kindling.frames;

import java.util.ArrayList;
import java.util.List;
import kindling.frames.table.Aggregation;
import kindling.frames.table.CrossTabs;
import kindling.frames.table.FrameJoiner;
import kindling.frames.table.FrameSlices;
import kindling.frames.table.FrameSummarizer;
import kindling.frames.table.Statistics;
import kindling.frames.table.Tables;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.aggregate.AggregateFunction;
import tech.tablesaw.aggregate.AggregateFunctions;
import tech.tablesaw.api.CategoricalColumn;
import tech.tablesaw.api.ColumnType;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.NumericColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.columns.Column;

/** The part of {@link Frame} that joins, groups, summarises and reshapes. */
abstract sealed class FrameSummaries extends FrameRows permits Frame {
  FrameSummaries(@Nullable String name) {
    super(name);
  }

  @Override
  public FrameJoiner joinOn(String... keys) {
    return new FrameJoiner(this, keys);
  }

  @Override
  public FrameSlices splitOn(String... keys) {
    return new FrameSlices(this, Tables.columns(this, keys));
  }

  @Override
  public FrameSlices splitOn(CategoricalColumn<?>... keys) {
    return new FrameSlices(this, List.of(keys));
  }

  @Override
  public FrameSummarizer summarize(List<String> names, AggregateFunction<?, ?>... functions) {
    return new FrameSummarizer(this, Tables.columns(this, names.toArray(new String[0])), functions);
  }

  @Override
  public FrameSummarizer summarize(String column, AggregateFunction<?, ?>... functions) {
    return summarize(List.of(column), functions);
  }

  @Override
  public FrameSummarizer summarize(
      String first, String second, AggregateFunction<?, ?>... functions) {
    return summarize(List.of(first, second), functions);
  }

  @Override
  public FrameSummarizer summarize(
      String first, String second, String third, AggregateFunction<?, ?>... functions) {
    return summarize(List.of(first, second, third), functions);
  }

  @Override
  public FrameSummarizer summarize(
      String first,
      String second,
      String third,
      String fourth,
      AggregateFunction<?, ?>... functions) {
    return summarize(List.of(first, second, third, fourth), functions);
  }

  @Override
  public FrameSummarizer summarize(Column<?> column, AggregateFunction<?, ?>... functions) {
    return new FrameSummarizer(this, List.of(column), functions);
  }

  @Override
  public FrameSummarizer summarize(
      Column<?> first, Column<?> second, AggregateFunction<?, ?>... functions) {
    return new FrameSummarizer(this, List.of(first, second), functions);
  }

  @Override
  public FrameSummarizer summarize(
      Column<?> first, Column<?> second, Column<?> third, AggregateFunction<?, ?>... functions) {
    return new FrameSummarizer(this, List.of(first, second, third), functions);
  }

  @Override
  public FrameSummarizer summarize(
      Column<?> first,
      Column<?> second,
      Column<?> third,
      Column<?> fourth,
      AggregateFunction<?, ?>... functions) {
    return new FrameSummarizer(this, List.of(first, second, third, fourth), functions);
  }

  @Override
  public Frame countBy(String... keys) {
    return Aggregation.countBy(Tables.columns(this, keys), rowCount());
  }

  @Override
  public Frame countBy(CategoricalColumn<?>... keys) {
    return Aggregation.countBy(List.of(keys), rowCount());
  }

  @Override
  public Frame missingValueCounts() {
    return summarize(columnNames(), AggregateFunctions.countMissing).apply();
  }

  @Override
  public Frame summary() {
    return Statistics.summary(this);
  }

  @Override
  public Frame structure() {
    StringColumn types = StringColumn.create("Column Type", types().stream().map(ColumnType::name));
    return Frame.from(super.structure()).replaceColumn(types);
  }

  @Override
  public Frame pivot(
      CategoricalColumn<?> rows,
      CategoricalColumn<?> headings,
      NumericColumn<?> values,
      AggregateFunction<?, ?> function) {
    return Aggregation.pivot(List.of(rows), headings, values, function);
  }

  @Override
  public Frame pivot(
      String rows, String headings, String values, AggregateFunction<?, ?> function) {
    return Aggregation.pivot(
        Tables.columns(this, rows),
        Tables.column(this, headings),
        Tables.column(this, values),
        function);
  }

  @Override
  public Frame melt(List<String> ids, List<NumericColumn<?>> measures, boolean dropMissing) {
    return Aggregation.melt(
        this, Tables.columns(this, ids.toArray(new String[0])), measures, dropMissing);
  }

  @Override
  public Frame cast() {
    Column<?> variable = column(MELT_VARIABLE_COLUMN_NAME);
    Column<?> value = column(MELT_VALUE_COLUMN_NAME);
    List<Column<?>> ids = new ArrayList<>(columns());
    ids.removeAll(List.of(variable, value));
    return Aggregation.pivot(ids, variable, value, AggregateFunctions.first);
  }

  @Override
  public Frame transpose() {
    return transpose(false, false);
  }

  @Override
  public Frame transpose(boolean namesAsFirstColumn, boolean firstColumnAsNames) {
    return Frame.from(super.transpose(namesAsFirstColumn, firstColumnAsNames));
  }

  @Override
  public Frame xTabCounts(String rows, String headings) {
    return CrossTabs.counts(Tables.column(this, rows), Tables.column(this, headings));
  }

  @Override
  public Frame xTabCounts(String column) {
    return countBy(column);
  }

  @Override
  public Frame xTabRowPercents(String rows, String headings) {
    return shares(rows, headings, CrossTabs.Share.OF_ROW);
  }

  @Override
  public Frame xTabColumnPercents(String rows, String headings) {
    return shares(rows, headings, CrossTabs.Share.OF_COLUMN);
  }

  @Override
  public Frame xTabTablePercents(String rows, String headings) {
    return shares(rows, headings, CrossTabs.Share.OF_TABLE);
  }

  @Override
  public Frame xTabPercents(String column) {
    Frame counts = countBy(column);
    DoubleColumn shares = counts.intColumn(1).divide(rowCount()).setName("Percents");
    return Tables.addUnderFreeName(counts.removeColumns(1), shares);
  }

  private Frame shares(String rows, String headings, CrossTabs.Share share) {
    return CrossTabs.shares(Tables.column(this, rows), Tables.column(this, headings), share);
  }
}
