package kindling.metrics;

/**
 * An executor, and what it has done since the history began. Under a local master the only one is
 * the driver; under any other the driver has no cores.
 *
 * @param memoryUsed by cached and broadcast data, in bytes
 * @param maxMemory the most that such data can take
 */
public record ExecutorState(
    String id,
    boolean active,
    int cores,
    Totals totals,
    long memoryUsed,
    long maxMemory,
    long diskUsed) {}
