package kindling.frames.spark;

import com.google.common.collect.Iterators;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import kindling.frames.FrameException;
import kindling.frames.spark.GroupPlan.Keyed;
import kindling.frames.vector.Batch;
import kindling.frames.vector.Words;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.RelationalGroupedDataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.UnresolvedOrdinal;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SessionWindow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.classic.RelationalGroupedDataset.GroupByType$;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Builds the plans of the grouped, cogrouped and per-batch functions. It runs no job. */
public final class FramePlans {
  /** Turns one group, given as a batch from each input, into result rows. */
  public interface GroupFunction extends Serializable {
    Batch apply(Row key, List<Batch> sides);
  }

  /** Turns one batch into result rows. */
  public interface BatchFunction extends Serializable {
    Batch apply(Batch batch);
  }

  private record EachBatch(BatchFunction function) implements BatchOperator {
    @Override
    public String name() {
      return "MapInFrames";
    }

    @Override
    public boolean showsBatches() {
      return true;
    }

    @Override
    public Iterator<Batch> run(Iterator<Batch> input) {
      return Iterators.transform(input, function::apply);
    }
  }

  private FramePlans() {}

  /** The columns of the Dataset that was grouped. */
  public static StructType schema(RelationalGroupedDataset grouped) {
    return classic(grouped).df().schema();
  }

  public static Dataset<Row> mapBatches(
      Dataset<?> input, BatchFunction function, StructType schema) {
    LogicalPlan child = Plans.classic(input).logicalPlan();
    return Plans.dataset(
        input.sparkSession(), MapBatches.over(child, new EachBatch(function), schema));
  }

  /** Calls a function on the groups of one Dataset, or on the matching groups of several. */
  public static Dataset<Row> mapGroups(
      List<RelationalGroupedDataset> inputs, GroupFunction function, StructType schema) {
    var session = classic(inputs.get(0)).df().sparkSession();
    List<Keyed> sides = inputs.stream().map(FramePlans::keyed).toList();
    GroupPlan groups = new GroupPlan(session.sessionState().conf(), sides, keySchema(sides));
    return Plans.dataset(session, groups.apply(function, Plans.attributes(schema)));
  }

  private static Keyed keyed(RelationalGroupedDataset input) {
    var grouped = classic(input);
    if (!(Privates.read(grouped, grouped.getClass(), "groupType") instanceof GroupByType$)) {
      throw new FrameException(
          "applyInFrames needs a plain groupBy(...). It cannot follow rollup, cube or pivot.");
    }
    LogicalPlan source = grouped.df().logicalPlan();
    List<NamedExpression> columns = new ArrayList<>();
    for (Expression key : Scala.list(grouped.groupingExprs())) {
      // Spark takes lit(1) for the position of an output column, of which there are none here.
      Expression value =
          key instanceof UnresolvedOrdinal number
              ? new Literal(number.ordinal(), DataTypes.IntegerType)
              : key;
      columns.add(ExpressionUtils.toNamed(value));
    }
    columns.addAll(Scala.list(source.output()));
    LogicalPlan plan =
        Plans.dataset(grouped.df().sparkSession(), Plans.project(columns, source)).logicalPlan();
    List<Attribute> output = Scala.list(plan.output());
    int keys = output.size() - source.output().size();
    for (Attribute key : output.subList(0, keys)) {
      // Only Spark's own aggregation joins the rows' windows into sessions.
      if (key.metadata().contains(SessionWindow.marker()) && !source.outputSet().contains(key)) {
        throw new FrameException(
            "applyInFrames cannot group by session_window. Use an aggregateUdf, or give each row"
                + " its session's number first.");
      }
    }
    return new Keyed(plan, output.subList(0, keys), output.subList(keys, output.size()));
  }

  /** The first input's key names, with types that hold the keys of every input. */
  private static StructType keySchema(List<Keyed> sides) {
    List<Attribute> left = sides.get(0).keys();
    List<Attribute> right = sides.get(sides.size() - 1).keys();
    if (left.size() != right.size()) {
      throw new FrameException(
          String.format(
              "The first Dataset is grouped by %s and the second by %d. Groups are paired by their"
                  + " keys, so both need the same number.",
              Words.count(left.size(), "column"), right.size()));
    }
    StructType schema = new StructType();
    for (int i = 0; i < left.size(); i++) {
      schema = schema.add(left.get(i).name(), keyType(left.get(i), right.get(i)));
    }
    return schema;
  }

  private static DataType keyType(Attribute left, Attribute right) {
    Optional<DataType> common = Schemas.common(left.dataType(), right.dataType());
    if (common.isEmpty()) {
      throw new FrameException(
          String.format(
              "The key %s is %s but the key %s is %s, so their groups cannot be paired. Cast one of"
                  + " them.",
              left.name(),
              left.dataType().catalogString(),
              right.name(),
              right.dataType().catalogString()));
    }
    if (!RowOrdering.isOrderable(common.get())) {
      throw new FrameException(
          String.format(
              "applyInFrames cannot group by %s, because values of the type %s have no order. Group"
                  + " by a part of it, or by its text.",
              left.name(), common.get().catalogString()));
    }
    return common.get();
  }

  private static org.apache.spark.sql.classic.RelationalGroupedDataset classic(
      RelationalGroupedDataset grouped) {
    if (grouped instanceof org.apache.spark.sql.classic.RelationalGroupedDataset classic) {
      return classic;
    }
    throw Plans.connectIsUnsupported();
  }
}
