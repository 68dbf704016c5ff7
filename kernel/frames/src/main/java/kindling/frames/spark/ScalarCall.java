package kindling.frames.spark;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.TypeCheckResult;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** What the expressions of row and vector UDFs share. */
abstract class ScalarCall<R extends Routine> extends Expression
    implements UserDefinedExpression, Serializable {
  private static final long serialVersionUID = 1L;

  final R routine;
  final ArgumentNames names;
  private final Seq<Expression> arguments;

  ScalarCall(R routine, ArgumentNames names, Seq<Expression> arguments) {
    this.routine = routine;
    this.names = names.orOf(arguments);
    this.arguments = arguments;
  }

  List<StructField> fields() {
    return names.fields(arguments);
  }

  @Override
  public TypeCheckResult checkInputDataTypes() {
    routine.check(fields());
    return TypeCheckResult.TypeCheckSuccess$.MODULE$;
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
  public boolean expensive() {
    return true;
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
  public String sql() {
    return Calls.sql(name(), arguments);
  }

  @Override
  public scala.collection.Iterator<Object> stringArgs() {
    return productIterator().drop(2);
  }

  @Override
  public int productArity() {
    return 3;
  }

  @Override
  public Object productElement(int index) {
    return List.of(routine, names, arguments).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return getClass().isInstance(other);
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
