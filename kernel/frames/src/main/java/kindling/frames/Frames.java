package kindling.frames;

import java.io.Serializable;
import java.util.List;
import kindling.frames.function.AggregateRoutine;
import kindling.frames.function.FrameFunctions;
import kindling.frames.function.RowRoutine;
import kindling.frames.function.UserFunction;
import kindling.frames.function.VectorRoutine;
import kindling.frames.spark.Caches;
import kindling.frames.spark.Collector;
import kindling.frames.spark.Distributor;
import kindling.frames.spark.JavaValues;
import kindling.frames.spark.Schemas;
import kindling.frames.table.ColumnMaker;
import kindling.frames.table.Tables;
import kindling.frames.table.TablesawSetup;
import kindling.frames.vector.Batch;
import kindling.frames.vector.Rows;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.RelationalGroupedDataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/**
 * The one entry point, meant for {@code import static kindling.frames.Frames.*}: to frames and
 * back, functions on frames, the three kinds of UDF, and caching. A type or schema is either DDL
 * text or Spark's type object.
 */
public final class Frames {
  static {
    TablesawSetup.ensure();
  }

  private Frames() {}

  /**
   * Makes a row for {@code toSpark} or {@code Frame.of}, or a struct: {@code row(1, List.of(18,
   * 17))}.
   */
  public static Row row(@Nullable Object @Nullable ... values) {
    return JavaValues.row(values == null ? new Object[] {null} : values.clone(), null);
  }

  /**
   * Brings all of a Dataset's rows to the driver: {@code Frame f = toFrame(df)}. It stops with an
   * error as soon as they turn out too large for the driver's memory.
   */
  public static Frame toFrame(Dataset<?> dataset) {
    Schemas.distinct(dataset.schema());
    return Frame.create(Collector.<Column<?>>collect(dataset, ColumnMaker::make));
  }

  /**
   * Makes a Dataset of rows: {@code toSpark("id int, ages array<int>", row(1, List.of(18)), row(2,
   * null))}.
   */
  public static Dataset<Row> toSpark(String schema, Row... rows) {
    return toSpark(Schemas.parseColumns(schema), rows);
  }

  /** The same with Spark's schema object: {@code toSpark(df.schema(), row(1, 2.5))}. */
  public static Dataset<Row> toSpark(StructType schema, Row... rows) {
    Batch batch = Tables.readRows(Schemas.declared(schema), List.of(rows));
    return Distributor.inPlan(SparkSession.active(), schema, batch);
  }

  /** Makes a Dataset of a table as it is now: {@code toSpark(frame)}. */
  public static Dataset<Row> toSpark(Table table) {
    Rows rows = Tables.read(table);
    return Distributor.inPartitions(SparkSession.active(), rows.schema(), rows.batch());
  }

  /**
   * Makes a Dataset of a table, with a name and type for each column in turn: {@code toSpark(t, "id
   * long, v float")}.
   */
  public static Dataset<Row> toSpark(Table table, String schema) {
    return toSpark(table, Schemas.parseColumns(schema));
  }

  /** The same with Spark's schema object: {@code toSpark(table, df.schema())}. */
  public static Dataset<Row> toSpark(Table table, StructType schema) {
    Batch batch = Tables.readInOrder(table, Schemas.declared(schema));
    return Distributor.inPartitions(SparkSession.active(), schema, batch);
  }

  /**
   * Calls a function on each group as a frame, and stacks the tables that it returns: {@code
   * applyInFrames(df.groupBy("id"), g -> g.head(1), "id long, v double")}. Their columns are
   * matched to the schema by name.
   */
  public static Dataset<Row> applyInFrames(
      RelationalGroupedDataset groups, Lambda1<Frame, ? extends Table> function, String schema) {
    return applyInFrames(groups, function, Schemas.parseColumns(schema));
  }

  /**
   * The same with Spark's schema object: {@code applyInFrames(df.groupBy("id"), g -> g.head(1),
   * df.schema())}.
   */
  public static Dataset<Row> applyInFrames(
      RelationalGroupedDataset groups,
      Lambda1<Frame, ? extends Table> function,
      StructType schema) {
    return applyInFrames(groups, (key, group) -> function.apply(group), schema);
  }

  /**
   * Calls a function on each group's key and frame: {@code applyInFrames(df.groupBy("id"), (key, g)
   * -> Frame.oneRow("id", key.get(0), "n", g.rowCount()), "id long, n int")}.
   */
  public static Dataset<Row> applyInFrames(
      RelationalGroupedDataset groups,
      Lambda2<Row, Frame, ? extends Table> function,
      String schema) {
    return applyInFrames(groups, function, Schemas.parseColumns(schema));
  }

  /**
   * The same with Spark's schema object: {@code applyInFrames(df.groupBy("id"), (key, g) -> g,
   * df.schema())}.
   */
  public static Dataset<Row> applyInFrames(
      RelationalGroupedDataset groups,
      Lambda2<Row, Frame, ? extends Table> function,
      StructType schema) {
    return FrameFunctions.onGroups(
        List.of(groups), (key, frames) -> function.apply(key, frames.get(0)), schema);
  }

  /**
   * Calls a function on the two groups that share each key: {@code applyInFrames(a.groupBy("id"),
   * b.groupBy("id"), (l, r) -> l.merge(r, "id"), "id long, v double, w double")}. A side that lacks
   * the key gives a frame with no rows.
   */
  public static Dataset<Row> applyInFrames(
      RelationalGroupedDataset left,
      RelationalGroupedDataset right,
      Lambda2<Frame, Frame, ? extends Table> function,
      String schema) {
    return applyInFrames(left, right, function, Schemas.parseColumns(schema));
  }

  /**
   * The same with Spark's schema object: {@code applyInFrames(a.groupBy("id"), b.groupBy("id"), (l,
   * r) -> l, a.schema())}.
   */
  public static Dataset<Row> applyInFrames(
      RelationalGroupedDataset left,
      RelationalGroupedDataset right,
      Lambda2<Frame, Frame, ? extends Table> function,
      StructType schema) {
    return applyInFrames(left, right, (key, l, r) -> function.apply(l, r), schema);
  }

  /**
   * Calls a function on each key and its two groups: {@code applyInFrames(a.groupBy("id"),
   * b.groupBy("id"), (key, l, r) -> Frame.oneRow("id", key.get(0)), "id long")}.
   */
  public static Dataset<Row> applyInFrames(
      RelationalGroupedDataset left,
      RelationalGroupedDataset right,
      Lambda3<Row, Frame, Frame, ? extends Table> function,
      String schema) {
    return applyInFrames(left, right, function, Schemas.parseColumns(schema));
  }

  /**
   * The same with Spark's schema object: {@code applyInFrames(a.groupBy("id"), b.groupBy("id"),
   * (key, l, r) -> l, a.schema())}.
   */
  public static Dataset<Row> applyInFrames(
      RelationalGroupedDataset left,
      RelationalGroupedDataset right,
      Lambda3<Row, Frame, Frame, ? extends Table> function,
      StructType schema) {
    return FrameFunctions.onGroups(
        List.of(left, right),
        (key, frames) -> function.apply(key, frames.get(0), frames.get(1)),
        schema);
  }

  /**
   * Calls a function on each batch of rows as a frame: {@code mapInFrames(df, batch ->
   * batch.dropMissing("v"), "id long, v double")}. It may return any number of rows.
   */
  public static Dataset<Row> mapInFrames(
      Dataset<?> dataset, Lambda1<Frame, ? extends Table> function, String schema) {
    return mapInFrames(dataset, function, Schemas.parseColumns(schema));
  }

  /**
   * The same with Spark's schema object: {@code mapInFrames(df, batch -> batch.dropMissing("v"),
   * df.schema())}.
   */
  public static Dataset<Row> mapInFrames(
      Dataset<?> dataset, Lambda1<Frame, ? extends Table> function, StructType schema) {
    return FrameFunctions.onBatches(dataset, function, schema);
  }

  /**
   * Makes a function of no arguments that is called for each row: {@code udf("double", () ->
   * Math.random())}.
   */
  public static <R> Udf<R> udf(String returnType, Lambda0<R> function) {
    return udf(Schemas.parse(returnType), function);
  }

  /** The same with Spark's type object: {@code udf(DataTypes.LongType, function)}. */
  public static <R> Udf<R> udf(DataType returnType, Lambda0<R> function) {
    return rowUdf(returnType, function, 0);
  }

  /**
   * Makes a function of one column that is called for each row: {@code udf("long", (Long s) -> s *
   * s)}. Nulls reach the function as null.
   */
  public static <A, R> Udf<R> udf(String returnType, Lambda1<A, R> function) {
    return udf(Schemas.parse(returnType), function);
  }

  /** The same with Spark's type object: {@code udf(DataTypes.LongType, function)}. */
  public static <A, R> Udf<R> udf(DataType returnType, Lambda1<A, R> function) {
    return rowUdf(returnType, function, 1);
  }

  /**
   * Makes a function of two columns that is called for each row: {@code udf("double", (Double fare,
   * Double tip) -> fare + tip)}.
   */
  public static <A, B, R> Udf<R> udf(String returnType, Lambda2<A, B, R> function) {
    return udf(Schemas.parse(returnType), function);
  }

  /** The same with Spark's type object: {@code udf(DataTypes.LongType, function)}. */
  public static <A, B, R> Udf<R> udf(DataType returnType, Lambda2<A, B, R> function) {
    return rowUdf(returnType, function, 2);
  }

  /**
   * Makes a function of three columns that is called for each row: {@code udf("long", (Long a, Long
   * b, Long c) -> a + b + c)}.
   */
  public static <A, B, C, R> Udf<R> udf(String returnType, Lambda3<A, B, C, R> function) {
    return udf(Schemas.parse(returnType), function);
  }

  /** The same with Spark's type object: {@code udf(DataTypes.LongType, function)}. */
  public static <A, B, C, R> Udf<R> udf(DataType returnType, Lambda3<A, B, C, R> function) {
    return rowUdf(returnType, function, 3);
  }

  /**
   * Makes a function of four columns that is called for each row: {@code udf("long", (Long a, Long
   * b, Long c, Long d) -> a * d - b * c)}. For more, pass a {@code struct(...)} and take a {@code
   * Row}.
   */
  public static <A, B, C, D, R> Udf<R> udf(String returnType, Lambda4<A, B, C, D, R> function) {
    return udf(Schemas.parse(returnType), function);
  }

  /** The same with Spark's type object: {@code udf(DataTypes.LongType, function)}. */
  public static <A, B, C, D, R> Udf<R> udf(DataType returnType, Lambda4<A, B, C, D, R> function) {
    return rowUdf(returnType, function, 4);
  }

  /**
   * Makes a function of one column that is called for each batch of rows: {@code
   * vectorUdf("double", (DoubleColumn v) -> v.add(1))}. It returns a column of the same length, or
   * a table if the type is a struct.
   */
  public static <A, R> Udf<R> vectorUdf(String returnType, Lambda1<A, R> function) {
    return vectorUdf(Schemas.parse(returnType), function);
  }

  /** The same with Spark's type object: {@code vectorUdf(DataTypes.DoubleType, function)}. */
  public static <A, R> Udf<R> vectorUdf(DataType returnType, Lambda1<A, R> function) {
    return batchUdf(returnType, null, function, 1);
  }

  /**
   * Makes a function of two columns that is called for each batch of rows: {@code
   * vectorUdf("double", (DoubleColumn a, DoubleColumn b) -> a.divide(b))}.
   */
  public static <A, B, R> Udf<R> vectorUdf(String returnType, Lambda2<A, B, R> function) {
    return vectorUdf(Schemas.parse(returnType), function);
  }

  /** The same with Spark's type object: {@code vectorUdf(DataTypes.DoubleType, function)}. */
  public static <A, B, R> Udf<R> vectorUdf(DataType returnType, Lambda2<A, B, R> function) {
    return batchUdf(returnType, null, function, 2);
  }

  /**
   * Makes a function of three columns that is called for each batch of rows: {@code
   * vectorUdf("double", (DoubleColumn a, DoubleColumn b, DoubleColumn c) -> a.add(b).add(c))}. For
   * more, pass a {@code struct(...)} and take a {@code Frame}.
   */
  public static <A, B, C, R> Udf<R> vectorUdf(String returnType, Lambda3<A, B, C, R> function) {
    return vectorUdf(Schemas.parse(returnType), function);
  }

  /** The same with Spark's type object: {@code vectorUdf(DataTypes.DoubleType, function)}. */
  public static <A, B, C, R> Udf<R> vectorUdf(DataType returnType, Lambda3<A, B, C, R> function) {
    return batchUdf(returnType, null, function, 3);
  }

  /**
   * Makes a vector function of one column whose set-up runs once for each task: {@code
   * vectorUdf("double", () -> loadModel(), (Model model, DoubleColumn x) -> model.predict(x))}.
   * What the set-up returns is closed when the task ends, if it is {@code AutoCloseable}.
   */
  public static <S, A, R> Udf<R> vectorUdf(
      String returnType, Lambda0<S> setUp, Lambda2<S, A, R> function) {
    return vectorUdf(Schemas.parse(returnType), setUp, function);
  }

  /**
   * The same with Spark's type object: {@code vectorUdf(DataTypes.DoubleType, setUp, function)}.
   */
  public static <S, A, R> Udf<R> vectorUdf(
      DataType returnType, Lambda0<S> setUp, Lambda2<S, A, R> function) {
    return batchUdf(returnType, setUp, function, 2);
  }

  /**
   * Makes a vector function of two columns whose set-up runs once for each task: {@code
   * vectorUdf("double", () -> loadModel(), (Model model, DoubleColumn x, DoubleColumn y) ->
   * model.predict(x, y))}. What the set-up returns is closed when the task ends, if it is {@code
   * AutoCloseable}.
   */
  public static <S, A, B, R> Udf<R> vectorUdf(
      String returnType, Lambda0<S> setUp, Lambda3<S, A, B, R> function) {
    return vectorUdf(Schemas.parse(returnType), setUp, function);
  }

  /**
   * The same with Spark's type object: {@code vectorUdf(DataTypes.DoubleType, setUp, function)}.
   */
  public static <S, A, B, R> Udf<R> vectorUdf(
      DataType returnType, Lambda0<S> setUp, Lambda3<S, A, B, R> function) {
    return batchUdf(returnType, setUp, function, 3);
  }

  /**
   * Makes a function that reduces one column of a group or window to one value: {@code
   * aggregateUdf("double", (DoubleColumn v) -> v.mean())}.
   */
  public static <A, R> Udf<R> aggregateUdf(String returnType, Lambda1<A, R> function) {
    return aggregateUdf(Schemas.parse(returnType), function);
  }

  /** The same with Spark's type object: {@code aggregateUdf(DataTypes.DoubleType, function)}. */
  public static <A, R> Udf<R> aggregateUdf(DataType returnType, Lambda1<A, R> function) {
    return groupUdf(returnType, function, 1);
  }

  /**
   * Makes a function that reduces two columns of a group or window to one value: {@code
   * aggregateUdf("double", (DoubleColumn v, DoubleColumn w) -> v.multiply(w).sum() / w.sum())}.
   */
  public static <A, B, R> Udf<R> aggregateUdf(String returnType, Lambda2<A, B, R> function) {
    return aggregateUdf(Schemas.parse(returnType), function);
  }

  /** The same with Spark's type object: {@code aggregateUdf(DataTypes.DoubleType, function)}. */
  public static <A, B, R> Udf<R> aggregateUdf(DataType returnType, Lambda2<A, B, R> function) {
    return groupUdf(returnType, function, 2);
  }

  /**
   * Makes a function that reduces three columns of a group or window to one value: {@code
   * aggregateUdf("double", (DoubleColumn a, DoubleColumn b, DoubleColumn c) -> a.sum() + b.sum() +
   * c.sum())}.
   */
  public static <A, B, C, R> Udf<R> aggregateUdf(String returnType, Lambda3<A, B, C, R> function) {
    return aggregateUdf(Schemas.parse(returnType), function);
  }

  /** The same with Spark's type object: {@code aggregateUdf(DataTypes.DoubleType, function)}. */
  public static <A, B, C, R> Udf<R> aggregateUdf(
      DataType returnType, Lambda3<A, B, C, R> function) {
    return groupUdf(returnType, function, 3);
  }

  /**
   * Caches a Dataset and computes it now, where {@code cache()} would wait: {@code cacheNow(df)}.
   */
  public static <T> Dataset<T> cacheNow(Dataset<T> dataset) {
    return cacheScope(dataset).dataset();
  }

  /**
   * The same at a storage level, which replaces any other: {@code cacheNow(df,
   * StorageLevel.DISK_ONLY())}.
   */
  public static <T> Dataset<T> cacheNow(Dataset<T> dataset, StorageLevel level) {
    return cacheScope(dataset, level).dataset();
  }

  /**
   * Caches a Dataset now, until the scope closes: {@code try (var scope = cacheScope(df)) { ... }}.
   */
  public static <T> CacheScope<T> cacheScope(Dataset<T> dataset) {
    return new CacheScope<>(dataset, null);
  }

  /** The same at a storage level: {@code cacheScope(df, StorageLevel.MEMORY_ONLY())}. */
  public static <T> CacheScope<T> cacheScope(Dataset<T> dataset, StorageLevel level) {
    return new CacheScope<>(dataset, level);
  }

  /**
   * Lists each cached Dataset and RDD with its name, level, bytes in memory and on disk, and the
   * share of its partitions that is stored: {@code cached()}.
   */
  public static Frame cached() {
    return Frame.of(
        "name string, level string, memory_bytes long, disk_bytes long, share_cached double",
        Caches.list(SparkSession.active()).toArray(new Row[0]));
  }

  /** Drops every cached Dataset and RDD: {@code uncacheAll()}. */
  public static void uncacheAll() {
    Caches.dropAll(SparkSession.active());
  }

  private static <R> Udf<R> rowUdf(DataType type, Serializable function, int arity) {
    return new Udf<>(RowRoutine::new, UserFunction.of("udf", type, null, function, arity));
  }

  private static <R> Udf<R> batchUdf(
      DataType type, @Nullable Lambda0<?> setUp, Serializable function, int arity) {
    return new Udf<>(
        VectorRoutine::new, UserFunction.of("vectorUdf", type, setUp, function, arity));
  }

  private static <R> Udf<R> groupUdf(DataType type, Serializable function, int arity) {
    return new Udf<>(
        AggregateRoutine::new, UserFunction.of("aggregateUdf", type, null, function, arity));
  }
}
