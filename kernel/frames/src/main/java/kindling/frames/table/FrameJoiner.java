package kindling.frames.table;

import java.util.List;
import kindling.frames.Frame;
import kindling.frames.FrameException;
import tech.tablesaw.api.Table;
import tech.tablesaw.joining.DataFrameJoiner;
import tech.tablesaw.joining.JoinType;

/** Tablesaw's join builder on top of {@link Join}, because its own joins lose rows when large. */
public final class FrameJoiner extends DataFrameJoiner {
  private final Table left;
  private final String[] leftKeys;
  private String[] rightKeys;
  private List<Table> others = List.of();
  private JoinType type = JoinType.INNER;
  private boolean allowDuplicates;
  private boolean keepBothKeys;

  /** Starts a join of a table on some of its columns. */
  public FrameJoiner(Table left, String... keys) {
    super(left, keys);
    this.left = left;
    leftKeys = keys.clone();
    rightKeys = leftKeys;
  }

  @Override
  public FrameJoiner type(JoinType type) {
    this.type = type;
    return this;
  }

  @Override
  public FrameJoiner keepAllJoinKeyColumns(boolean keep) {
    keepBothKeys = keep;
    return this;
  }

  @Override
  public FrameJoiner allowDuplicateColumnNames(boolean allow) {
    allowDuplicates = allow;
    return this;
  }

  @Override
  public FrameJoiner rightJoinColumns(String... names) {
    rightKeys = names.clone();
    return this;
  }

  @Override
  public FrameJoiner with(Table... tables) {
    others = List.of(tables);
    return this;
  }

  @Override
  public Frame join() {
    Frame joined = null;
    for (int i = 0; i < others.size(); i++) {
      String prefix = "T" + (i + 2) + ".";
      joined =
          new Join(joined == null ? left : joined, leftKeys, others.get(i), rightKeys, type)
              .frame(keepBothKeys, name -> name, name -> prefix + allowedTwice(name));
    }
    if (joined == null) {
      throw new FrameException("Name the table to join first: joinOn(\"id\").with(other).join().");
    }
    return joined;
  }

  private String allowedTwice(String name) {
    if (!allowDuplicates) {
      throw new FrameException(
          "Both tables have a column "
              + name
              + ". Rename one, call allowDuplicateColumnNames(true), or use merge.");
    }
    return name;
  }
}
