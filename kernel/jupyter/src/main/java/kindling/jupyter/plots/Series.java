package kindling.jupyter.plots;

import static org.apache.spark.sql.functions.abs;
import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.concat_ws;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.monotonically_increasing_id;
import static org.apache.spark.sql.functions.posexplode;
import static org.apache.spark.sql.functions.timestamp_diff;
import static org.apache.spark.sql.functions.when;

import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import kindling.jupyter.errors.UserError;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a chart draws.
 *
 * @param ys none if the chart counts rows
 * @param by the column whose values name the series
 */
record Series(Dataset<Row> data, String x, List<String> ys, @Nullable String by) {
  private static final List<DataType> TIMES =
      List.of(DataTypes.DateType, DataTypes.TimestampType, DataTypes.TimestampNTZType);
  private static final List<DataType> WHOLE_NUMBERS =
      List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);

  boolean isTime() {
    return TIMES.contains(type(x));
  }

  boolean isNumber() {
    return type(x) instanceof NumericType;
  }

  /** The least gap between two values of x on its axis, or 0 if they can be as close as any. */
  double step() {
    if (type(x).equals(DataTypes.DateType)) {
      return (double) Duration.ofDays(1).toMillis();
    }
    return WHOLE_NUMBERS.contains(type(x)) ? 1 : 0;
  }

  String yLabel() {
    return ys.isEmpty() ? "rows" : ys.size() == 1 ? ys.get(0) : "value";
  }

  /** With x as a number. A time is milliseconds on the session's wall clock. */
  Dataset<Row> along() {
    if (!isTime()) {
      return stack(number(x));
    }
    Column epoch = lit(LocalDateTime.of(1970, 1, 1, 0, 0));
    Column time = column(x).cast(DataTypes.TimestampNTZType);
    return stack(timestamp_diff("MICROSECOND", epoch, time).divide(1000));
  }

  /** With x as text. */
  Dataset<Row> across() {
    return stack(text(x));
  }

  /**
   * One row for each value to draw: its series, its x and y, which are null unless they are finite,
   * and its place in the data.
   */
  private Dataset<Row> stack(Column xValue) {
    Column[] values =
        ys.isEmpty()
            ? new Column[] {lit(1.0)}
            : ys.stream().map(this::number).toArray(Column[]::new);
    Column group = by == null ? lit(null).cast(DataTypes.StringType) : text(by);
    Column name =
        ys.size() < 2
            ? lit(null).cast(DataTypes.StringType)
            : lit(ys.toArray(String[]::new)).apply(col("pos"));
    return data.select(
            group.as("group"),
            xValue.as("x"),
            array(values).as("ys"),
            monotonically_increasing_id().as("place"))
        .select(col("group"), col("x"), col("place"), posexplode(col("ys")))
        .select(
            concat_ws(", ", col("group"), name).as("series"),
            col("x"),
            col("col").as("y"),
            col("place").multiply(values.length).plus(col("pos")).as("place"));
  }

  private Column number(String name) {
    if (!(type(name) instanceof NumericType)) {
      throw new UserError(
          "This chart needs numbers in \"%1$s\", which is %2$s. Cast it, or count its values with bar(\"%1$s\")."
              .formatted(name, type(name).simpleString()));
    }
    Column value = column(name).cast(DataTypes.DoubleType);
    // To Spark, NaN is larger than infinity.
    return when(abs(value).lt(Double.POSITIVE_INFINITY), value);
  }

  private Column text(String name) {
    return coalesce(column(name).cast(DataTypes.StringType), lit("NULL"));
  }

  private DataType type(String name) {
    return data.schema().apply(name).dataType();
  }

  private static Column column(String name) {
    return col("`" + name.replace("`", "``") + "`");
  }
}
