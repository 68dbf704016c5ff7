package kindling.frames.function;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import kindling.frames.Frame;
import kindling.frames.FrameException;
import kindling.frames.Lambda1;
import kindling.frames.Lambda2;
import kindling.frames.spark.FramePlans;
import kindling.frames.spark.Schemas;
import kindling.frames.table.Tables;
import kindling.frames.table.TablesawSetup;
import kindling.frames.vector.Batch;
import kindling.frames.vector.Words;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.RelationalGroupedDataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import tech.tablesaw.api.Table;

/** Runs users' functions from frames to tables on Spark. */
public final class FrameFunctions {
  static {
    TablesawSetup.ensure();
  }

  private FrameFunctions() {}

  /** Calls a function with each group's key and a frame from each input. */
  public static Dataset<Row> onGroups(
      List<RelationalGroupedDataset> inputs,
      Lambda2<Row, List<Frame>, ? extends Table> function,
      StructType schema) {
    List<StructType> sides =
        inputs.stream().map(FramePlans::schema).map(Schemas::distinct).toList();
    Schemas.distinct(Schemas.declared(schema));
    return FramePlans.mapGroups(
        inputs,
        (key, batches) -> {
          List<Frame> frames = new ArrayList<>(batches.size());
          for (Batch batch : batches) {
            frames.add(Tables.frame(sides.get(frames.size()), batch));
          }
          return run(
              "applyInFrames",
              () -> function.apply(key, frames),
              () -> "the " + Words.group(key),
              schema);
        },
        schema);
  }

  /** Calls a function with each batch of rows. */
  public static Dataset<Row> onBatches(
      Dataset<?> input, Lambda1<Frame, ? extends Table> function, StructType schema) {
    StructType columns = Schemas.distinct(input.schema());
    Schemas.distinct(Schemas.declared(schema));
    return FramePlans.mapBatches(
        input,
        batch -> {
          Frame frame = Tables.frame(columns, batch);
          return run(
              "mapInFrames",
              () -> function.apply(frame),
              () -> "a batch of " + Words.count(batch.rows(), "row"),
              schema);
        },
        schema);
  }

  private static Batch run(
      String verb, Callable<? extends Table> call, Supplier<String> input, StructType schema) {
    Table result;
    try {
      result = call.call();
    } catch (Throwable thrown) {
      throw Failures.explain("The function of " + verb + " failed on " + input.get(), thrown, "");
    }
    Supplier<String> returned =
        () -> "For " + input.get() + ", the function of " + verb + " returned";
    if (result == null) {
      throw new FrameException(returned.get() + " null. To give no rows, return Frame.create().");
    }
    return result.columnCount() == 0
        ? Batch.empty(Schemas.types(schema), 0)
        : Tables.readByName(result, schema, row -> false, returned);
  }
}
