package kindling.metrics;

/**
 * One attempt at one partition of a stage.
 *
 * @param start in milliseconds since 1970
 * @param millis how long it held a core
 * @param rows how many it read, from a source or a shuffle
 * @param bytes the same in bytes
 */
public record Task(
    int partition,
    String executor,
    long start,
    long millis,
    long rows,
    long bytes,
    boolean failed) {}
