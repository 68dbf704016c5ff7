package kindling.metrics;

/**
 * What tasks measured, added up. As in the Spark UI, failed attempts count.
 *
 * @param taskMillis the time that tasks ran, which on several cores is more than the time that
 *     passed
 * @param inputRows from sources and caches. A cached Dataset counts its batches here, not its rows
 * @param resultBytes what tasks sent to the driver
 */
public record Totals(
    long tasks,
    long failedTasks,
    long taskMillis,
    long gcMillis,
    long inputBytes,
    long inputRows,
    long shuffleReadBytes,
    long shuffleReadRows,
    long shuffleWriteBytes,
    long shuffleWriteRows,
    long spillBytes,
    long resultBytes) {
  /** Nothing. */
  public static final Totals ZERO = new Totals(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

  /** Both together: {@code first.totals().plus(second.totals())}. */
  public Totals plus(Totals other) {
    return new Totals(
        tasks + other.tasks,
        failedTasks + other.failedTasks,
        taskMillis + other.taskMillis,
        gcMillis + other.gcMillis,
        inputBytes + other.inputBytes,
        inputRows + other.inputRows,
        shuffleReadBytes + other.shuffleReadBytes,
        shuffleReadRows + other.shuffleReadRows,
        shuffleWriteBytes + other.shuffleWriteBytes,
        shuffleWriteRows + other.shuffleWriteRows,
        spillBytes + other.spillBytes,
        resultBytes + other.resultBytes);
  }

  /** Rows read from anywhere: {@code stage.totals().rowsRead()}. */
  public long rowsRead() {
    return inputRows + shuffleReadRows;
  }
}
