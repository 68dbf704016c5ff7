package kindling.frames.table;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import kindling.frames.Frame;
import kindling.frames.FrameException;
import kindling.frames.spark.Schemas;
import kindling.frames.vector.Groups;
import kindling.frames.vector.Misfit;
import kindling.frames.vector.Vec;
import kindling.frames.vector.Words;
import org.apache.spark.sql.types.DataType;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;
import tech.tablesaw.joining.JoinType;

/**
 * The pairs of rows that a join of two tables gives, in pandas' order. It is one hash join at every
 * size, and missing keys match each other, as they do in pandas and in Tablesaw.
 */
public final class Join {
  private final Table left;
  private final Table right;
  private final List<Column<?>> leftKeys;
  private final List<Column<?>> rightKeys;

  /** The left table's keys followed by the right table's, in types that hold both. */
  private final Keys keys;

  private final int[] leftRows;
  private final int[] rightRows;

  Join(Table left, String[] leftNames, Table right, String[] rightNames, JoinType type) {
    if (leftNames.length == 0 || leftNames.length != rightNames.length) {
      throw new FrameException(
          String.format(
              "A join needs at least one key, and as many on each side, but was given %s and %s.",
              Arrays.toString(leftNames), Arrays.toString(rightNames)));
    }
    Tables.requireEvenLengths(left);
    Tables.requireEvenLengths(right);
    this.left = left;
    this.right = right;
    leftKeys = Tables.columns(left, leftNames);
    rightKeys = Tables.columns(right, rightNames);
    List<Vec> both =
        IntStream.range(0, leftNames.length)
            .mapToObj(i -> stack(leftKeys.get(i), rightKeys.get(i)))
            .toList();
    keys = new Keys(both, left.rowCount() + right.rowCount());
    Pairs pairs = new Pairs(type);
    leftRows = pairs.lefts.toIntArray();
    rightRows = pairs.rights.toIntArray();
  }

  /** Joins as pandas' merge does: keys appear once, and other shared names gain _x and _y. */
  public static Frame merge(Table left, Table right, JoinType type, String... keys) {
    return new Join(left, keys, right, keys, type)
        .frame(false, name -> name + "_x", name -> name + "_y");
  }

  /** Builds the result. The two functions rename the columns whose names both tables have. */
  Frame frame(
      boolean keepBothKeys, UnaryOperator<String> leftName, UnaryOperator<String> rightName) {
    List<Column<?>> added = new ArrayList<>(right.columns());
    if (!keepBothKeys) {
      added.removeAll(rightKeys);
    }
    UnaryOperator<Column<?>> fromLeft =
        column -> {
          String name = Columns.name(column);
          if (added.stream().anyMatch(other -> other.name().equalsIgnoreCase(column.name()))) {
            name = leftName.apply(name);
          }
          int key = keepBothKeys ? -1 : leftKeys.indexOf(column);
          return key < 0 ? Columns.take(column, leftRows, name) : sharedKey(key, name);
        };
    UnaryOperator<Column<?>> fromRight =
        column -> {
          String name = Columns.name(column);
          boolean shared = left.containsColumn(column.name());
          return Columns.take(column, rightRows, shared ? rightName.apply(name) : name);
        };
    Frame joined = Frame.create(left.name());
    Tables.each(left.columns(), leftRows.length, fromLeft).forEach(joined::addColumns);
    Tables.each(added, leftRows.length, fromRight).forEach(joined::addColumns);
    return joined;
  }

  private Column<?> sharedKey(int index, String name) {
    int[] rows = new int[leftRows.length];
    Arrays.setAll(rows, i -> leftRows[i] >= 0 ? leftRows[i] : left.rowCount() + rightRows[i]);
    Vec values = keys.values().get(index);
    return ColumnMaker.make(Schemas.field(name, values.type()), values.take(rows));
  }

  private static Vec stack(Column<?> left, Column<?> right) {
    DataType leftType = Columns.type(left);
    DataType rightType = Columns.type(right);
    String cannot = "Cannot join the key " + left.name() + " to the key " + right.name();
    DataType type =
        Schemas.common(leftType, rightType)
            .orElseThrow(
                () ->
                    new FrameException(
                        String.format(
                            "%s: one is %s and the other %s. Convert one of them first.",
                            cannot, leftType.catalogString(), rightType.catalogString())));
    try {
      return Vec.concat(
          type, List.of(ColumnReader.read(left, type), ColumnReader.read(right, type)));
    } catch (Misfit e) {
      throw e.explain(cannot + ": one holds");
    }
  }

  /** Row numbers in each table, with -1 for a side that has no match. */
  private final class Pairs {
    private static final int[] NO_MATCH = {-1};

    private final IntArrayList lefts = new IntArrayList();
    private final IntArrayList rights = new IntArrayList();
    private final Groups groups = keys.groups();
    private final int[][] leftsOf = new int[groups.count()][];
    private final int[][] rightsOf = new int[groups.count()][];

    Pairs(JoinType type) {
      int split = left.rowCount();
      long matches = 0;
      for (int[] rows : groups.rows()) {
        int group = groups.of(rows[0]);
        int found = Arrays.binarySearch(rows, split);
        int cut = found < 0 ? -found - 1 : found;
        leftsOf[group] = Arrays.copyOf(rows, cut);
        rightsOf[group] = new int[rows.length - cut];
        Arrays.setAll(rightsOf[group], i -> rows[cut + i] - split);
        matches += (long) cut * (rows.length - cut);
      }
      requireRoom(matches);
      lefts.ensureCapacity((int) matches);
      rights.ensureCapacity((int) matches);
      if (type == JoinType.FULL_OUTER) {
        for (int first : Keys.firstRows(keys.sortedGroups())) {
          add(orNoMatch(leftsOf[groups.of(first)]), orNoMatch(rightsOf[groups.of(first)]));
        }
      } else if (type == JoinType.RIGHT_OUTER) {
        for (int row = 0; row < right.rowCount(); row++) {
          add(orNoMatch(leftsOf[groups.of(split + row)]), new int[] {row});
        }
      } else {
        for (int row = 0; row < split; row++) {
          int[] matched = rightsOf[groups.of(row)];
          add(new int[] {row}, type == JoinType.INNER ? matched : orNoMatch(matched));
        }
      }
    }

    private void requireRoom(long matches) {
      long bytesPerRow = (long) Long.BYTES * (left.columnCount() + right.columnCount());
      if (matches > Math.min(Vec.MAX_LENGTH, Runtime.getRuntime().maxMemory() / bytesPerRow)) {
        throw new FrameException(
            "The join would give "
                + Words.count(matches, "row")
                + ", more than fit in memory, because keys repeat on both sides. Join on more"
                + " columns, or join in Spark.");
      }
    }

    private void add(int[] leftRows, int[] rightRows) {
      for (int leftRow : leftRows) {
        for (int rightRow : rightRows) {
          lefts.add(leftRow);
          rights.add(rightRow);
        }
      }
    }

    private static int[] orNoMatch(int[] rows) {
      return rows.length == 0 ? NO_MATCH : rows;
    }
  }
}
