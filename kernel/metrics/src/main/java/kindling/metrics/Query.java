package kindling.metrics;

import java.util.Set;
import java.util.function.LongSupplier;

/**
 * One SQL execution, which is one action on a Dataset.
 *
 * @param plan as it finally ran, after adaptive execution
 * @param frameBytes about how much heap the result of a {@code toFrame} takes
 * @param rowsCollected how many rows came to the driver. Spark keeps no such figure for {@code
 *     collect} and its relatives, so for those, asking runs the query's last stage again
 */
public record Query(
    long id,
    String action,
    long millis,
    Operator plan,
    long frameBytes,
    LongSupplier rowsCollected) {
  /** The actions, besides {@code toFrame}, that bring a Dataset's rows to the driver. */
  public static final Set<String> COLLECTING =
      Set.of("collect", "collectAsList", "collectResult", "head", "tail", "toLocalIterator");
}
