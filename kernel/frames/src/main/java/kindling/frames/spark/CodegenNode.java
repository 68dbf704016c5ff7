package kindling.frames.spark;

import java.util.List;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** What the physical nodes share: one child, generated code, and equality by their parts. */
abstract class CodegenNode extends SparkPlan implements CodegenSupport {
  private static final long serialVersionUID = 1L;

  final SparkPlan child;
  private transient @Nullable CodegenSupport parent;

  CodegenNode(SparkPlan child) {
    this.child = child;
  }

  /** The constructor's arguments. */
  abstract List<Object> parts();

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  public @Nullable CodegenSupport parent() {
    return parent;
  }

  @Override
  public void parent_$eq(CodegenSupport parent) {
    this.parent = parent;
  }

  @Override
  public int productArity() {
    return parts().size();
  }

  @Override
  public Object productElement(int index) {
    return parts().get(index);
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
