package kindling.frames.spark;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * The one logical node of this module: an operator applied to some columns of its child. It is
 * public because Catalyst copies nodes through their constructors.
 */
public final class MapBatches extends LogicalPlan implements MultiInstanceRelation, Serializable {
  private static final long serialVersionUID = 1L;

  final BatchOperator operator;
  final Seq<Attribute> inputs;
  final Seq<Attribute> results;
  final LogicalPlan child;

  /** Takes the node's parts in the order of {@link #productElement}. */
  public MapBatches(
      BatchOperator operator, Seq<Attribute> inputs, Seq<Attribute> results, LogicalPlan child) {
    this.operator = operator;
    this.inputs = inputs;
    this.results = results;
    this.child = child;
    // A query copies its plan before it optimises it, so this reaches every session that needs it.
    Planning.installInActiveSession();
  }

  /** Applies an operator to all columns of a plan. */
  static MapBatches over(LogicalPlan child, BatchOperator operator, StructType schema) {
    return new MapBatches(operator, child.output(), Plans.attributes(schema), child);
  }

  static Seq<Attribute> output(
      BatchOperator operator, Seq<Attribute> inputs, Seq<Attribute> results) {
    List<Attribute> output = Scala.list(inputs).subList(0, operator.carriedColumns());
    output.addAll(Scala.list(results));
    return Scala.seq(output);
  }

  @Override
  public Seq<Attribute> output() {
    return output(operator, inputs, results);
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(Scala.<Expression>seq(Scala.list(results)));
  }

  @Override
  public LogicalPlan newInstance() {
    List<Attribute> renewed = Scala.list(results).stream().map(Attribute::newInstance).toList();
    return new MapBatches(operator, inputs, Scala.seq(renewed), child);
  }

  @Override
  public Seq<LogicalPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return new MapBatches(operator, inputs, results, children.head());
  }

  @Override
  public String nodeName() {
    return operator.name();
  }

  @Override
  public scala.collection.Iterator<Object> stringArgs() {
    return productIterator().drop(1);
  }

  @Override
  public int productArity() {
    return 4;
  }

  @Override
  public Object productElement(int index) {
    return List.of(operator, inputs, results, child).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof MapBatches;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return Scala.sameProduct(this, other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }
}
