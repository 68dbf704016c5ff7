package kindling.metrics;

import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import kindling.metrics.spark.Operators;
import org.apache.spark.sql.Dataset;

/**
 * A node of a query's plan, with what Spark measured of it if it ran.
 *
 * @param detail its arguments, such as a filter's condition
 * @param userCode whether it runs a UDF, a lambda or a function on frames
 * @param source for a node that reads from outside the query and not from a cache, a number that is
 *     the same in every query on that Dataset
 * @param rows how many it put out
 * @param millis its time, summed over tasks
 * @param timer what that time covers. Spark compiles neighbouring operators into one loop, and
 *     times most of them only together
 */
public record Operator(
    String name,
    String detail,
    boolean userCode,
    OptionalLong source,
    OptionalLong rows,
    OptionalLong millis,
    String timer,
    List<Operator> children) {
  /** The forms that a query takes on its way to running. */
  public record Plans(Operator logical, Operator optimised, Operator physical) {}

  /** Plans a Dataset and runs nothing: {@code Operator.plans(df).physical()}. */
  public static Plans plans(Dataset<?> dataset) {
    return Operators.plans(dataset);
  }

  /** This node and all below it: {@code plan.all().anyMatch(Operator::userCode)}. */
  public Stream<Operator> all() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(Operator::all));
  }
}
