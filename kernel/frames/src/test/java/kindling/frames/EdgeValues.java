package kindling.frames;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The suite of types, each with the values that a conversion is most likely to lose. */
final class EdgeValues {
  /** A column: its name, type and values as SQL. Rows past its values are null. */
  record Sample(String name, String type, List<String> values) {
    Sample(String name, String type, String... values) {
      this(name, type, List.of(values));
    }
  }

  static final int ROWS = 8;

  /** Columns that a Tablesaw class can read. */
  static final List<Sample> TYPED =
      List.of(
          new Sample("flag", "boolean", "true", "false"),
          new Sample("tiny", "tinyint", "-128", "127", "0"),
          new Sample("small", "smallint", "-32767", "32767"),
          new Sample("medium", "int", "-2147483647", "2147483647", "0"),
          new Sample("big", "bigint", "9223372036854775807", "9007199254740993", "-1"),
          new Sample("single", "float", "'NaN'", "'-0.0'", "'Infinity'", "'1.4E-45'", "0.1"),
          new Sample("real", "double", "'NaN'", "'-0.0'", "0", "'-Infinity'", "'4.9E-324'", "0.1"),
          new Sample(
              "text", "string", "''", "'NA'", "' '", "'null'", "'né 😀'", "'a~~~b'", "'\\0'"),
          new Sample("folded", "string collate utf8_lcase", "'a'", "'A'", "''"),
          new Sample(
              "day",
              "date",
              "'1969-01-01'",
              "'2262-04-12'",
              "'0001-01-01'",
              "'1582-10-10'",
              "'-0044-03-15'"),
          new Sample(
              "instant",
              "timestamp",
              "'2015-11-01 00:30:00'",
              "'2015-11-01 01:30:00-07:00'",
              "'2015-11-01 01:30:00-08:00'",
              "'2015-11-01 02:30:00'",
              "'1969-12-31 23:59:59.999Z'",
              "'9999-12-31 23:59:59.999Z'"),
          new Sample("wall", "timestamp_ntz", "'2015-03-08 02:30:00'", "'0001-01-01 00:00:00.001'"),
          new Sample("clock", "time(3)", "'00:00:00'", "'23:59:59.999'"));

  /** Columns whose Tablesaw class would read some value as another. */
  static final List<Sample> MISREAD =
      List.of(
          new Sample("min_small", "smallint", "-32768", "1"),
          new Sample("min_medium", "int", "-2147483648", "1"),
          new Sample("min_big", "bigint", "'-9223372036854775808'", "1"),
          new Sample("far_day", "date", "'+100000-01-01'", "'2020-01-01'"),
          new Sample(
              "fine_instant",
              "timestamp",
              "'2020-01-01 00:00:00.123456Z'",
              "'1969-12-31 23:59:59.999999Z'"),
          new Sample("fine_wall", "timestamp_ntz", "'2020-01-01 00:00:00.000001'"),
          new Sample("fine_clock", "time(6)", "'08:00:00.000250'"));

  /** Columns that have no Tablesaw class. */
  static final List<Sample> OBJECTS =
      List.of(
          new Sample("money", "decimal(10,2)", "1.10", "-99999999.99", "0"),
          new Sample(
              "wide",
              "decimal(38,18)",
              "12345678901234567890.123456789012345678",
              "-0.000000000000000001"),
          new Sample("bytes", "binary", "x''", "x'00ff'"),
          new Sample(
              "span", "interval day to second", "interval '0.000123' second", "interval '-3' day"),
          new Sample("age", "interval year to month", "interval '1-2' year to month"),
          new Sample("numbers", "array<double>", "array()", "array(1, null, double('NaN'))"),
          new Sample("counts", "array<int>", "array(1, -2147483648)", "null", "array(null)"),
          new Sample("ratios", "array<float>", "array(float('-0.0'), 0.1)", "array()"),
          new Sample(
              "moments", "array<timestamp>", "array(timestamp_micros(1), timestamp_micros(-1))"),
          new Sample("nested", "array<array<string>>", "array(array('', null), null, array())"),
          new Sample("lookup", "map<string,bigint>", "map()", "map('', 1, 'b', null)"),
          new Sample(
              "people",
              "array<struct<n:string,at:timestamp>>",
              "array(struct('a', timestamp'2020-01-01 00:00:00.000001'), null)"),
          new Sample(
              "record",
              "struct<a:int,b:struct<c:array<date>>>",
              "struct(1, struct(array(date'2020-01-01')))",
              "struct(null, null)"),
          new Sample("json", "variant", "parse_json('{\"a\": [1, null]}')"),
          new Sample("nothing", "void"));

  static final List<Sample> ALL = Stream.of(TYPED, MISREAD, OBJECTS).flatMap(List::stream).toList();

  private EdgeValues() {}

  /** A Dataset of an id and the samples, made by Spark alone and spread over two partitions. */
  static Dataset<Row> of(SparkSession spark, List<Sample> samples) {
    String rows =
        IntStream.range(0, ROWS)
            .mapToObj(
                row ->
                    samples.stream()
                        .map(sample -> cell(sample, row))
                        .collect(Collectors.joining(", ", "select " + row + " id, ", "")))
            .collect(Collectors.joining(" union all "));
    return spark.sql(rows).coalesce(2).localCheckpoint();
  }

  private static String cell(Sample sample, int row) {
    String value = row < sample.values.size() ? sample.values.get(row) : "null";
    return "cast(" + value + " as " + sample.type + ") " + sample.name;
  }
}
