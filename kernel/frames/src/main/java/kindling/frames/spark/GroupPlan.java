package kindling.frames.spark;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import kindling.frames.spark.ApplyToGroups.Side;
import kindling.frames.spark.FramePlans.GroupFunction;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.optimizer.NormalizeFloatingNumbers$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Packs the rows of one or two plans by key, shuffles the blocks, and calls a function on each
 * group.
 */
final class GroupPlan {
  /** An analysed plan, its keys, and the columns that the function gets. */
  record Keyed(LogicalPlan plan, List<Attribute> keys, List<Attribute> data) {}

  private final StructType keySchema;
  private final List<Side> sides = new ArrayList<>();
  private final LogicalPlan shuffled;

  /** {@code keySchema} has types that hold the keys of every input. */
  GroupPlan(SQLConf conf, List<Keyed> inputs, StructType keySchema) {
    this.keySchema = keySchema;
    List<LogicalPlan> packed = new ArrayList<>();
    inputs.forEach(input -> packed.add(pack(input)));
    LogicalPlan blocks =
        packed.size() == 1 ? packed.get(0) : new Union(Scala.seq(packed), false, false);
    // A stated count stops adaptive execution from merging partitions by their bytes, which says
    // nothing of the function's cost and would fit a thousand small models in one task.
    Option<Object> partitions = Option.apply(conf.defaultNumShufflePartitions());
    List<Attribute> keys = Scala.list(blocks.output()).subList(0, blocks.output().size() - 1);
    shuffled = new RepartitionByExpression(Scala.seq(keys), blocks, partitions, Option.empty());
  }

  /** The function's rows. */
  LogicalPlan apply(GroupFunction function, Seq<Attribute> results) {
    var operator = new ApplyToGroups("ApplyInFrames", function, keySchema, sides, 0);
    return new MapBatches(operator, shuffled.output(), results, shuffled);
  }

  /** The keys, and then the one row that the function gives for each group. */
  LogicalPlan aggregate(GroupFunction function, Seq<Attribute> results) {
    var operator = new ApplyToGroups("AggregateUdf", function, keySchema, sides, keySchema.size());
    return new MapBatches(operator, shuffled.output(), results, shuffled);
  }

  private LogicalPlan pack(Keyed input) {
    List<Expression> keys = new ArrayList<>();
    StructType output = keySchema;
    for (Attribute key : input.keys) {
      DataType type = keySchema.fields()[keys.size()].dataType();
      Expression cast = type.equals(key.dataType()) ? key : new Cast(key, type, Option.empty());
      keys.add(NormalizeFloatingNumbers$.MODULE$.normalize(cast));
    }
    if (keys.isEmpty()) {
      keys.add(new Literal(0, DataTypes.IntegerType));
      output = output.add("all", DataTypes.IntegerType);
    }
    List<NamedExpression> columns = new ArrayList<>(input.data);
    List<Integer> positions = new ArrayList<>();
    for (Expression key : keys) {
      int position = Iterables.indexOf(input.data, key::semanticEquals);
      positions.add(position < 0 ? columns.size() : position);
      if (position < 0) {
        columns.add(Plans.alias(key, "key"));
      }
    }
    List<Integer> keyOf =
        IntStream.range(0, input.data.size()).mapToObj(positions::indexOf).toList();
    Side side = new Side(Plans.types(input.data), keyOf);
    sides.add(side);
    return MapBatches.over(
        Plans.project(columns, input.plan),
        new PackGroups(positions, side.packed(), sides.size() - 1),
        output.add("block", DataTypes.BinaryType));
  }
}
