package kindling.samples;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.pmod;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Made-up data of any size, meant for {@code import static kindling.samples.Samples.*}. */
public final class Samples {
  private static final int DAY = 86_400;

  private Samples() {}

  /**
   * Makes a synthetic server log, with one line in the column {@code value} of each row: {@code
   * syntheticLogs(100_000, 7)}. A line is a date from October 2019 to January 2020, a time, a level
   * (info, warn or error), a service, a duration and a message. The lines are in no order.
   */
  public static Dataset<Row> syntheticLogs(long lines, long seed) {
    Map<String, Integer> dice =
        Map.of("second", 123 * DAY, "luck", 1000, "pick", 10, "text", 4, "a", 100, "b", 100);
    return roll(lines, seed, dice)
        .selectExpr(
            "*",
            "elt(pick + 1, 'search', 'search', 'search', 'search', 'cart', 'cart', 'login',"
                + " 'login', 'payments', 'mail') AS service")
        .selectExpr(
            "*",
            // Payments have an outage from 16 to 18 December.
            """
            CASE WHEN luck < if(service = 'payments' AND second div 86400 BETWEEN 76 AND 78, 600, 30)
                 THEN 'error' WHEN luck >= 900 THEN 'warn' ELSE 'info' END AS level""")
        .selectExpr(
            // Some messages hold "error" or "2019-12", to mislead a search for those words.
            """
            concat_ws(' ',
              string(timestamp_ntz'2019-10-01 00:00:00' + interval 1 second * second),
              level,
              service,
              concat(string(5 + a * b div if(level = 'info', 40, 4)), 'ms'),
              CASE level
                WHEN 'error' THEN elt(text + 1, 'connection refused', 'request timed out',
                                      'disk is full', 'cannot open batch 2019-12')
                WHEN 'warn' THEN elt(text + 1, 'slow reply', 'queue is long',
                                     'retrying after an error', 'certificate ends soon')
                ELSE elt(text + 1, 'request served', 'cache refreshed', 'session opened',
                         'finished with error_code=0')
              END) AS value""");
  }

  /**
   * Makes synthetic taxi trips of January 2019, with the 18 columns of New York's yellow taxi
   * records: {@code syntheticTrips(100_000, 7)}.
   */
  public static Dataset<Row> syntheticTrips(long rows, long seed) {
    Map<String, Integer> dice =
        Map.of(
            "second", 31 * DAY,
            "length", 1_000_000,
            "waiting", 600,
            "party", 20,
            "origin", 265 * 265,
            "destination", 265 * 265,
            "payment", 200,
            "generosity", 16,
            "rare", 1000,
            "vendor", 2);
    return roll(rows, seed, dice)
        .selectExpr(
            "*",
            // A product of even draws is mostly small, as trips are mostly short. In 1/100 mile.
            "30 + (length % 100) * (length div 100 % 100) * (length div 10000) div 500 AS distance",
            "CASE WHEN payment < 142 THEN 1 WHEN payment < 198 THEN 2 ELSE payment - 195 END AS type",
            "timestamp_ntz'2019-01-01 00:00:00' + interval 1 second * second AS pickup")
        .selectExpr(
            "*",
            // In cents, so that the parts add up to the total exactly.
            "250 + 50 * (distance div 20 + waiting div 100) AS fare",
            "if(hour(pickup) >= 20 OR hour(pickup) < 6, 50, 0) AS night",
            "if(distance > 900, 576, 0) AS tolls",
            "if(day(pickup) > 20, 250, NULL) AS congestion")
        .selectExpr("*", "if(type = 1, fare * (10 + generosity) div 100, 0) AS tip")
        .selectExpr(
            "vendor + 1 AS VendorID",
            "pickup AS tpep_pickup_datetime",
            "pickup + interval 1 second * (60 + 2 * distance + waiting) AS tpep_dropoff_datetime",
            "greatest(1, party - 13) AS passenger_count",
            "distance / 100 AS trip_distance",
            "if(rare < 25, 2, 1) AS RatecodeID",
            "if(rare >= 995, 'Y', 'N') AS store_and_fwd_flag",
            zone("origin") + " AS PULocationID",
            zone("destination") + " AS DOLocationID",
            "type AS payment_type",
            "fare / 100 AS fare_amount",
            "night / 100 AS extra",
            "0.5d AS mta_tax",
            "tip / 100 AS tip_amount",
            "tolls / 100 AS tolls_amount",
            "0.3d AS improvement_surcharge",
            "(fare + night + 50 + tip + tolls + 30 + nvl(congestion, 0)) / 100 AS total_amount",
            "congestion / 100 AS congestion_surcharge");
  }

  /** A zone from 1 to 265, where the lower numbers are the busier. */
  private static String zone(String die) {
    return "int(1 + (" + die + " % 265) * (" + die + " div 265) div 264)";
  }

  /** Gives each row a throw of each die: an int from 0 up to, but without, its number of sides. */
  private static Dataset<Row> roll(long rows, long seed, Map<String, Integer> dice) {
    if (rows < 0) {
      throw new IllegalArgumentException("The number of rows cannot be negative: " + rows + ".");
    }
    Column[] throwsOfDice =
        dice.entrySet().stream()
            .map(
                die ->
                    pmod(xxhash64(col("id"), lit(seed), lit(die.getKey())), lit(die.getValue()))
                        .cast("int")
                        .as(die.getKey()))
            .toArray(Column[]::new);
    return SparkSession.active().range(rows).select(throwsOfDice);
  }
}
