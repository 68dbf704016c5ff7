package kindling.metrics;

/**
 * A fault in how some work ran.
 *
 * @param evidence what was measured
 * @param fix what to do about it
 */
public record Advice(Kind kind, String evidence, String fix) {
  /** The faults that Kindling looks for. */
  public enum Kind {
    RECOMPUTED("The same data was computed again"),
    CACHE_NOT_REUSED("A cache was not reused"),
    CACHE_DID_NOT_FIT("A cache did not fit in memory"),
    SKEW("A stage is skewed"),
    TOO_FEW_TASKS("Too few tasks"),
    TOO_MANY_TASKS("Far too many tasks"),
    SPILL("Data spilled to disk"),
    FILTER_NOT_PUSHED("A UDF stopped a filter from being pushed down"),
    LARGE_COLLECT("A large collect");

    private final String title;

    Kind(String title) {
      this.title = title;
    }

    /** A heading for it. */
    public String title() {
      return title;
    }
  }
}
