package kindling.frames;

import com.google.common.collect.Lists;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import kindling.frames.function.BaseRoutine;
import kindling.frames.function.UserFunction;
import kindling.frames.spark.Calls;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/**
 * A function that Spark can apply to columns, made by {@code udf}, {@code vectorUdf} or {@code
 * aggregateUdf}. It never changes: {@link #named} and {@link #asNondeterministic} return a new one.
 *
 * @param <R> what the Java function returns
 */
public final class Udf<R extends @Nullable Object> implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Makes the routine of one of the three kinds. */
  interface Kind extends Serializable {
    BaseRoutine of(UserFunction function);
  }

  private final Kind kind;
  private final UserFunction function;
  private final BaseRoutine routine;

  Udf(Kind kind, UserFunction function) {
    this.kind = kind;
    this.function = function;
    routine = kind.of(function);
  }

  /** Applies the function to columns: {@code df.select(squared.apply(col("id").plus(1)))}. */
  public Column apply(Column... columns) {
    return Calls.column(routine.routine(), List.of(columns));
  }

  /**
   * Applies the function to the columns with these names: {@code df.select(squared.apply("id"))}.
   */
  public Column apply(String name, String... moreNames) {
    return apply(Lists.asList(name, moreNames).stream().map(functions::col).toArray(Column[]::new));
  }

  /**
   * Calls the function here and now, with no Spark: {@code assertEquals(9L, squared.call(3L))}. A
   * result that does not fit the declared type is the same error as it would be in Spark.
   */
  @SuppressWarnings({"unchecked", "NullAway"}) // R is what the function returns, null included.
  public R call(@Nullable Object @Nullable ... arguments) {
    return (R) routine.callDirectly(arguments == null ? new Object[] {null} : arguments);
  }

  /**
   * Gives the function a name for its column, plans and errors: {@code upper.named("to_upper")}.
   */
  public Udf<R> named(String name) {
    return new Udf<>(kind, function.named(name));
  }

  /**
   * Makes the function callable from SQL in the active session: {@code
   * squared.register("squared")}.
   */
  public Udf<R> register(String name) {
    Udf<R> named = named(name);
    Calls.register(SparkSession.active(), named.routine.routine());
    return named;
  }

  /**
   * Tells Spark that equal arguments may give different results, so that it calls the function
   * exactly where it is written: {@code udf("double", () -> Math.random()).asNondeterministic()}.
   */
  public Udf<R> asNondeterministic() {
    return new Udf<>(kind, function.nondeterministic());
  }

  /** Shows the name and types, as in {@code squared(Long): bigint}. */
  @Override
  public String toString() {
    return function.parameters().stream()
        .map(Class::getSimpleName)
        .collect(
            Collectors.joining(
                ", ", function.name() + "(", "): " + function.returnType().catalogString()));
  }
}
