package kindling.frames.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import kindling.frames.vector.NumberVec;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a scan fills when each partition's rows have been counted. Tasks write numbers
 * straight into the frame's arrays, and a retry only writes the same rows again.
 */
final class ScanTarget {
  /** The first row of each partition, followed by the number of rows. */
  private final int[] starts;

  private final @Nullable NumberVec[] whole;
  private final Map<Integer, List<List<Vec>>> ended = new ConcurrentSkipListMap<>();

  ScanTarget(List<DataType> types, List<Long> counts, SizeLimit limit) {
    int rows = Pieces.requireArraySize(counts.stream().mapToLong(Long::longValue).sum());
    starts = new int[counts.size() + 1];
    for (int i = 0; i < counts.size(); i++) {
      starts[i + 1] = starts[i] + counts.get(i).intValue();
    }
    limit.add(rows * types.stream().filter(Vec::isBulk).mapToLong(DataType::defaultSize).sum());
    whole = new NumberVec[types.size()];
    Arrays.parallelSetAll(
        whole, i -> Vec.isBulk(types.get(i)) ? NumberVec.ofZeros(types.get(i), rows) : null);
  }

  int start(int partition) {
    return starts[partition];
  }

  int rows() {
    return starts[starts.length - 1];
  }

  /** A column's one vector, or null if its type is gathered in parts. */
  @Nullable NumberVec whole(int column) {
    return whole[column];
  }

  /** An empty list for each column, in which a task gathers its parts. */
  List<List<Vec>> newParts() {
    return Stream.<List<Vec>>generate(ArrayList::new).limit(whole.length).toList();
  }

  /** Takes the parts of a partition that has all of its rows. */
  void end(int partition, List<List<Vec>> parts) {
    ended.put(partition, parts);
  }

  boolean isFull() {
    return ended.size() == starts.length - 1;
  }

  List<List<Vec>> columns() {
    List<List<Vec>> columns = newParts();
    for (int i = 0; i < whole.length; i++) {
      List<Vec> column = columns.get(i);
      Stream.ofNullable(whole[i]).forEach(column::add);
      for (List<List<Vec>> parts : ended.values()) {
        column.addAll(parts.get(i));
      }
    }
    return columns;
  }
}
