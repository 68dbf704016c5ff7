package kindling.repl.spark;

import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDDLike;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.AccumulatorContext;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;

/** How Spark's own objects behave when a function holds one. */
public final class SparkObjects {
  private static final List<Class<?>> SESSIONS =
      List.of(SparkSession.class, SparkContext.class, JavaSparkContext.class);
  private static final List<Class<?>> DISTRIBUTED =
      List.of(Dataset.class, RDD.class, JavaRDDLike.class);

  private SparkObjects() {}

  /** Whether objects of the class start jobs, which a task cannot do. */
  public static boolean isSession(Class<?> type) {
    return SESSIONS.stream().anyMatch(session -> session.isAssignableFrom(type));
  }

  /** Whether objects of the class are a plan for distributed data, and not the data. */
  public static boolean isDistributed(Class<?> type) {
    return DISTRIBUTED.stream().anyMatch(plan -> plan.isAssignableFrom(type));
  }

  /** The accumulator or broadcast that an object being serialised stands for; else null. */
  public static @Nullable Object shared(Object written) {
    if (written instanceof AccumulatorV2<?, ?> copy) {
      // By now the accumulator has replaced itself with an empty copy.
      return AccumulatorContext.get(copy.id()).get();
    }
    return written instanceof Broadcast<?> ? written : null;
  }
}
