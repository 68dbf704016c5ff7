package kindling.frames.spark;

import java.util.List;
import java.util.function.Function;
import kindling.frames.vector.Batch;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A call of a vector UDF. {@link ExtractVectorCalls} moves it to a node that works in batches;
 * being {@code Unevaluable} stops the optimiser from running it before then. Where no batch can be
 * formed, as in a condition on both sides of a join, it runs on batches of one row.
 */
public final class VectorCall extends ScalarCall<Routine.OnBatches>
    implements Unevaluable, CodegenFallback {
  private static final long serialVersionUID = 1L;

  private transient @Nullable Function<Batch, Vec> opened;

  /** Takes the expression's parts in the order of {@link #productElement}. */
  public VectorCall(Routine.OnBatches routine, ArgumentNames names, Seq<Expression> arguments) {
    super(routine, names, arguments);
    Planning.installInActiveSession();
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    if (opened == null) {
      opened = routine.open(fields());
    }
    List<Vec> columns = Batch.empty(Plans.types(Scala.list(children())), 1).columns();
    for (int i = 0; i < columns.size(); i++) {
      InternalValues.add(columns.get(i), children().apply(i).eval(input));
    }
    return InternalValues.get(opened.apply(new Batch(columns, 1)), 0);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode target) {
    return CodegenFallback.super.doGenCode(context, target);
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new VectorCall(routine, names, children);
  }
}
