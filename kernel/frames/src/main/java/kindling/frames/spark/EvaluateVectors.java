package kindling.frames.spark;

import com.google.common.collect.Iterators;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import kindling.frames.vector.Batch;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.types.StructField;

/**
 * Runs vector UDFs. Its input is the carried columns, which it passes on untouched, and then the
 * arguments of each call in turn. It adds one column for each call.
 */
record EvaluateVectors(int carriedColumns, List<Call> calls) implements BatchOperator {
  record Call(Routine.OnBatches routine, List<StructField> arguments) implements Serializable {}

  @Override
  public String name() {
    return "VectorUdf";
  }

  @Override
  public boolean showsBatches() {
    return true;
  }

  @Override
  public Iterator<Batch> run(Iterator<Batch> input) {
    if (!input.hasNext()) {
      return input;
    }
    List<Function<Batch, Vec>> functions =
        calls.stream().map(call -> call.routine.open(call.arguments)).toList();
    return Iterators.transform(input, batch -> evaluate(functions, batch));
  }

  private Batch evaluate(List<Function<Batch, Vec>> functions, Batch batch) {
    List<Vec> output = new ArrayList<>(batch.columns().subList(0, carriedColumns));
    int from = carriedColumns;
    for (int i = 0; i < calls.size(); i++) {
      int to = from + calls.get(i).arguments.size();
      output.add(
          functions.get(i).apply(new Batch(batch.columns().subList(from, to), batch.rows())));
      from = to;
    }
    return new Batch(output, batch.rows());
  }
}
