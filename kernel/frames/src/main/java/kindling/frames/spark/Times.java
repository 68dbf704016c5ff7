package kindling.frames.spark;

import static kindling.frames.spark.SparkValues.as;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import kindling.frames.vector.Misfit;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** Fits Java's dates, times and intervals to Spark's, or says why they do not fit. */
final class Times {
  private static final String TOO_FINE =
      "It is more precise than the type: cut it first, as truncatedTo(ChronoUnit.MICROS) does.";

  private Times() {}

  static boolean isTime(DataType type) {
    return type instanceof DateType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType
        || type instanceof TimeType
        || type instanceof DayTimeIntervalType
        || type instanceof YearMonthIntervalType;
  }

  static Object exactly(DataType type, Object value) {
    try {
      if (type instanceof DateType) {
        return value instanceof java.sql.Date date
            ? DateTimeUtils.fromJavaDate(date)
            : Math.toIntExact(as(LocalDate.class, value, type).toEpochDay());
      }
      if (type instanceof YearMonthIntervalType interval) {
        Period period = as(Period.class, value, type);
        int months = IntervalUtils.periodToMonths(period, interval.endField());
        require(period.withDays(0).equals(period) && months == period.toTotalMonths(), value, type);
        return months;
      }
      return asLong(type, value);
    } catch (ArithmeticException e) {
      throw new Misfit(value, type, "It is out of range.");
    }
  }

  private static long asLong(DataType type, Object value) {
    if (type instanceof DayTimeIntervalType interval) {
      Duration duration = as(Duration.class, value, type);
      long micros = IntervalUtils.durationToMicros(duration, interval.endField());
      require(IntervalUtils.microsToDuration(micros).equals(duration), value, type);
      return micros;
    }
    if (type instanceof TimeType time) {
      long nanos = as(LocalTime.class, value, type).toNanoOfDay();
      require(nanos % (long) Math.pow(10, 9 - time.precision()) == 0, value, type);
      return nanos;
    }
    if (type instanceof TimestampType && value instanceof java.sql.Timestamp timestamp) {
      require(timestamp.getNanos() % 1000 == 0, value, type);
      return DateTimeUtils.fromJavaTimestamp(timestamp);
    }
    Instant instant = instant(type, value);
    require(instant.truncatedTo(ChronoUnit.MICROS).equals(instant), value, type);
    return DateTimeUtils.instantToMicros(instant);
  }

  private static Instant instant(DataType type, Object value) {
    if (type instanceof TimestampNTZType) {
      return as(LocalDateTime.class, value, type).toInstant(ZoneOffset.UTC);
    }
    if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
      return Instant.from((java.time.temporal.TemporalAccessor) value);
    }
    return as(Instant.class, value, type);
  }

  private static void require(boolean exact, Object value, DataType type) {
    if (!exact) {
      throw new Misfit(value, type, TOO_FINE);
    }
  }
}
