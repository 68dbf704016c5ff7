package kindling.frames.spark;

import java.io.Serializable;
import java.util.List;
import kindling.frames.FrameException;
import kindling.frames.vector.Batch;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.TypeCheckResult;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A call of an aggregate UDF. It gathers the whole group, then hands it to the function. */
public final class AggregateCall extends TypedImperativeAggregate<AggregateCall.Group>
    implements UserDefinedExpression, Serializable {
  private static final long serialVersionUID = 1L;

  /** The values gathered so far: one vector for each argument, of which there is at least one. */
  public record Group(List<Vec> columns) {
    Batch batch() {
      return new Batch(columns, columns.get(0).size());
    }
  }

  private record Tools(
      List<Expression> arguments,
      List<StructField> fields,
      List<DataType> types,
      Blocks blocks,
      long limit) {}

  private final Routine.OnGroups routine;
  private final ArgumentNames names;
  private final Seq<Expression> arguments;
  private final int mutableOffset;
  private final int inputOffset;
  private transient @Nullable Tools tools;

  /** Takes the expression's parts in the order of {@link #productElement}. */
  public AggregateCall(
      Routine.OnGroups routine,
      ArgumentNames names,
      Seq<Expression> arguments,
      int mutableOffset,
      int inputOffset) {
    this.routine = routine;
    this.names = names.orOf(arguments);
    this.arguments = arguments;
    this.mutableOffset = mutableOffset;
    this.inputOffset = inputOffset;
    Planning.installInActiveSession();
  }

  @Override
  public Group createAggregationBuffer() {
    return new Group(Batch.empty(tools().types, 0).columns());
  }

  @Override
  public Group update(Group group, InternalRow input) {
    Tools ready = tools();
    long bytes = 0;
    try {
      for (int i = 0; i < group.columns.size(); i++) {
        Vec column = group.columns.get(i);
        InternalValues.add(column, ready.arguments.get(i).eval(input));
        bytes += column.bytes();
      }
    } catch (OutOfMemoryError e) {
      throw outOfMemory(e);
    }
    requireWithinLimit(bytes);
    return group;
  }

  @Override
  public Group merge(Group group, Group other) {
    try {
      for (int i = 0; i < group.columns.size(); i++) {
        Vec more = other.columns.get(i);
        group.columns.get(i).addRange(more, 0, more.size());
      }
    } catch (OutOfMemoryError e) {
      throw outOfMemory(e);
    }
    requireWithinLimit(group.batch().bytes());
    return group;
  }

  @Override
  public @Nullable Object eval(Group group) {
    // A growing window goes on adding to the same group, so the function gets a copy.
    Batch batch = group.batch();
    return reduce(batch.copyRange(0, batch.rows()));
  }

  /** Calls the function on a group, which it takes over. */
  @Nullable Object reduce(Batch group) {
    return routine.reduce(tools().fields, group);
  }

  @Override
  public byte[] serialize(Group group) {
    Batch batch = group.batch();
    return tools().blocks.write(batch, 0, batch.rows(), 0);
  }

  @Override
  public Group deserialize(byte[] block) {
    return new Group(tools().blocks.read(List.of(block)).columns());
  }

  @Override
  public TypeCheckResult checkInputDataTypes() {
    routine.check(names.fields(arguments));
    return TypeCheckResult.TypeCheckSuccess$.MODULE$;
  }

  @Override
  public int mutableAggBufferOffset() {
    return mutableOffset;
  }

  @Override
  public int inputAggBufferOffset() {
    return inputOffset;
  }

  @Override
  public ImperativeAggregate withNewMutableAggBufferOffset(int offset) {
    return new AggregateCall(routine, names, arguments, offset, inputOffset);
  }

  @Override
  public ImperativeAggregate withNewInputAggBufferOffset(int offset) {
    return new AggregateCall(routine, names, arguments, mutableOffset, offset);
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    // Unless all its results are numbers, a pivot passes the rows of other cells as nulls.
    if (!children.isEmpty()
        && children.head() instanceof If guard
        && guard.predicate() instanceof EqualNullSafe
        && guard.trueValue().equals(arguments.head())) {
      throw new FrameException(
          "In this pivot, Spark would give an aggregate UDF the rows of other cells as nulls. Group"
              + " by the pivot column too, and then pivot that result with first(...).");
    }
    return new AggregateCall(routine, names, children, mutableOffset, inputOffset);
  }

  @Override
  public Seq<Expression> children() {
    return arguments;
  }

  @Override
  public DataType dataType() {
    return routine.returnType();
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public boolean deterministic() {
    return routine.deterministic() && super.deterministic();
  }

  @Override
  public String name() {
    return routine.name();
  }

  @Override
  public String prettyName() {
    return name();
  }

  @Override
  public scala.collection.Iterator<Object> stringArgs() {
    return productIterator().slice(2, 3);
  }

  @Override
  public int productArity() {
    return 5;
  }

  @Override
  public Object productElement(int index) {
    return List.of(routine, names, arguments, mutableOffset, inputOffset).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof AggregateCall;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return Scala.sameProduct(this, other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }

  private void requireWithinLimit(long bytes) {
    long limit = tools().limit;
    if (bytes > limit) {
      throw ApplyToGroups.tooLarge("A group of " + name(), ApplyToGroups.overLimit(limit));
    }
  }

  private FrameException outOfMemory(OutOfMemoryError error) {
    return ApplyToGroups.outOfMemory("A group of " + name(), error);
  }

  private Tools tools() {
    if (tools == null) {
      List<DataType> types = Plans.types(Scala.list(arguments));
      tools =
          new Tools(
              Scala.list(arguments),
              names.fields(arguments),
              types,
              new Blocks(types),
              Settings.maxGroupBytes());
    }
    return tools;
  }
}
