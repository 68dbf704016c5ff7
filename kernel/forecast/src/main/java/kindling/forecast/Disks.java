package kindling.forecast;

import static kindling.frames.Frames.mapInFrames;
import static kindling.frames.Frames.row;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import kindling.frames.Frame;
import kindling.frames.FrameException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Synthetic readings of free space. Amounts here are shares of a disk's capacity. */
final class Disks {
  private static final String SCHEMA =
      "disk_id int, kind string, capacity_gb int, day date, free_gb double";
  private static final LocalDate FIRST_DAY = LocalDate.of(2025, 1, 1);
  private static final int DAYS = 31;
  private static final int[] CAPACITIES = {250, 500, 1000, 2000};

  /** Disks take these in turn, so any four in a row show them all. */
  private enum Kind {
    STEADY("steady"),
    WEEKLY("weekly"),
    CLEAN_UP("clean-up"),
    SLOPE_CHANGE("slope change");

    private final String label;

    Kind(String label) {
      this.label = label;
    }
  }

  private Disks() {}

  static Dataset<Row> generate(int disks, long seed) {
    if (disks < 0) {
      throw new FrameException(
          "syntheticDisks cannot make " + disks + " disks. Ask for 0 or more.");
    }
    return mapInFrames(
        SparkSession.active().range(disks),
        ids -> {
          List<Row> rows = new ArrayList<>();
          ids.longColumn("id").forEach(id -> rows.addAll(readings(id.intValue(), seed)));
          return Frame.of(SCHEMA, rows.toArray(Row[]::new));
        },
        SCHEMA);
  }

  private static List<Row> readings(int id, long seed) {
    // Random's sequence is the same on every JDK, but close seeds start alike unless mixed.
    long mixed = new SplittableRandom(new SplittableRandom(seed).nextLong() + id).nextLong();
    Random random = new Random(mixed);
    Kind kind = Kind.values()[id % Kind.values().length];
    int capacity = CAPACITIES[random.nextInt(CAPACITIES.length)];
    double start = between(random, 0.35, 0.75);
    double dailyUse = between(random, -0.0005, 0.006);
    double noise = between(random, 0.001, 0.004);
    double size = between(random, 0.5, 1);
    int eventDay = 6 + random.nextInt(11);

    List<Row> rows = new ArrayList<>();
    for (int day = 0; day < DAYS; day++) {
      LocalDate date = FIRST_DAY.plusDays(day);
      double effect =
          switch (kind) {
            case STEADY -> 0;
            // Backups pile up all week, and are deleted before Monday's reading.
            case WEEKLY -> -0.01 * (date.getDayOfWeek().getValue() - 1);
            // Someone deletes old files, and again about a fortnight later.
            case CLEAN_UP -> 0.06 * Math.floorDiv(day - eventDay + 16, 16);
            case SLOPE_CHANGE -> -0.008 * Math.max(0, day - eventDay);
          };
      double free = start - dailyUse * day + size * effect + noise * random.nextGaussian();
      double freeGb = Math.round(Math.max(0, Math.min(1, free)) * capacity * 100) / 100.0;
      rows.add(row(id, kind.label, capacity, date, freeGb));
    }
    return rows;
  }

  private static double between(Random random, double low, double high) {
    return low + (high - low) * random.nextDouble();
  }
}
