package kindling.frames.table;

import java.time.LocalDate;
import tech.tablesaw.columns.dates.PackedLocalDate;

/**
 * Converts between Spark's counts from 1970 and Tablesaw's packed calendar fields, and defines how
 * a real NaN is told from a missing number.
 */
final class Packed {
  /**
   * Tablesaw marks a missing number with the ordinary NaN and reads every NaN as missing. A NaN
   * from Spark is stored with these bits, which plain copies and in-place sorts keep.
   */
  static final long REAL_DOUBLE_NAN = 0x7ff8_0000_4b49_4e44L;

  static final int REAL_FLOAT_NAN = 0x7fc0_4b49;

  private static final long MILLIS_PER_DAY = 86_400_000L;
  private static final long MICROS_PER_DAY = MILLIS_PER_DAY * 1000;

  /** Tablesaw keeps the year in 16 bits. */
  private static final long FIRST_DAY = LocalDate.of(-Short.MAX_VALUE, 1, 1).toEpochDay();

  private static final long LAST_DAY = LocalDate.of(Short.MAX_VALUE, 12, 31).toEpochDay();

  private Packed() {}

  static boolean holdsDay(long day) {
    return day >= FIRST_DAY && day <= LAST_DAY;
  }

  static boolean holdsMicros(long micros) {
    return micros % 1000 == 0
        && micros >= FIRST_DAY * MICROS_PER_DAY
        && micros < (LAST_DAY + 1) * MICROS_PER_DAY;
  }

  static int date(long day) {
    return PackedLocalDate.pack(LocalDate.ofEpochDay(day));
  }

  static int day(int date) {
    return (int) LocalDate.of(date >> 16, (byte) (date >> 8), (byte) date).toEpochDay();
  }

  static int time(int millisOfDay) {
    int minutes = millisOfDay / 60_000;
    return (minutes / 60) << 24 | (minutes % 60) << 16 | (millisOfDay - minutes * 60_000);
  }

  static int millisOfDay(int time) {
    return ((time >> 24) * 60 + (time >> 16 & 0xff)) * 60_000 + (time & 0xffff);
  }

  /** Packs timestamps in place. Real data has few distinct days, so their dates are remembered. */
  static void packDateTimes(long[] values, int size) {
    int slots = Math.min(Integer.highestOneBit(size | 1), 1 << 15);
    // Each holds a day above its packed date. No packed date is 0.
    long[] known = new long[slots];
    for (int row = 0; row < size; row++) {
      long millis = values[row] / 1000;
      int day = (int) Math.floorDiv(millis, MILLIS_PER_DAY);
      int slot = day & (slots - 1);
      if ((int) (known[slot] >> 32) != day || (int) known[slot] == 0) {
        known[slot] = (long) day << 32 | Integer.toUnsignedLong(date(day));
      }
      values[row] = known[slot] << 32 | time((int) (millis - day * MILLIS_PER_DAY));
    }
  }

  static long micros(long dateTime) {
    return day((int) (dateTime >> 32)) * MICROS_PER_DAY + millisOfDay((int) dateTime) * 1000L;
  }
}
