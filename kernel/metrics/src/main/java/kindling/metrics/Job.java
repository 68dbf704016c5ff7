package kindling.metrics;

/**
 * One job.
 *
 * @param query the id of its SQL execution, or {@link #NO_QUERY}
 * @param action the method that started it, such as "collect"
 * @param cell the notebook cell that started it, or nothing
 * @param start in milliseconds since 1970
 * @param stages how many ran
 * @param skippedStages how many did not have to run, as their output was at hand
 */
public record Job(
    int id,
    long query,
    String action,
    String cell,
    Status status,
    long start,
    long millis,
    int stages,
    int skippedStages,
    Totals totals) {
  /** The query of a job that belongs to none, as an RDD's does. */
  public static final long NO_QUERY = -1;

  /** The local property that names the cell of the jobs that a thread starts. */
  public static final String CELL_PROPERTY = "kindling.cell";

  /** How far a job has got. A cancelled job has failed. */
  public enum Status {
    RUNNING,
    SUCCEEDED,
    FAILED
  }

  /** The same for all the jobs of one action. Adaptive execution runs a query as several. */
  public String actionId() {
    return query == NO_QUERY ? "job " + id : "query " + query;
  }
}
