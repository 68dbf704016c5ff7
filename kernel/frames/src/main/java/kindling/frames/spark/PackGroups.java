package kindling.frames.spark;

import com.google.common.collect.Iterators;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import kindling.frames.vector.Batch;
import kindling.frames.vector.BoxedVec;
import kindling.frames.vector.Groups;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.types.DataTypes;

/**
 * Packs the rows of each key into a block before the shuffle, so Spark moves and sorts a few large
 * records in place of many small ones. It holds a few megabytes of rows at a time. Its output is
 * the keys and then the block.
 *
 * @param keys where the keys are in the input
 * @param packed where the columns that go into the block are
 */
record PackGroups(List<Integer> keys, List<Integer> packed, int side) implements BatchOperator {
  private static final int MAX_ROWS = 1 << 19;

  @Override
  public String name() {
    return "PackGroups";
  }

  @Override
  public Iterator<Batch> run(Iterator<Batch> input) {
    return Iterators.transform(Batch.resize(input, MAX_ROWS, MAX_ROWS), this::pack);
  }

  private Batch pack(Batch batch) {
    List<Vec> columns = batch.columns();
    Batch keyColumns = new Batch(keys.stream().map(columns::get).toList(), batch.rows());
    Batch unsorted = new Batch(packed.stream().map(columns::get).toList(), batch.rows());
    Blocks writer = new Blocks(unsorted.types());
    Groups groups =
        Groups.of(keyColumns.columns().stream().map(writer::exactly).toList(), batch.rows());
    int[] starts = groups.starts();
    Batch data = unsorted.take(groups.order(starts));
    BoxedVec blocks = (BoxedVec) Vec.empty(DataTypes.BinaryType, groups.count());
    for (int group = 0; group < groups.count(); group++) {
      blocks.keep(writer.write(data, starts[group], starts[group + 1], side));
    }
    List<Vec> output = new ArrayList<>(keyColumns.take(groups.firstRows()).columns());
    output.add(blocks);
    return new Batch(output, groups.count());
  }
}
