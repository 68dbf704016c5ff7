package kindling.frames.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kindling.frames.spark.InternalValues;
import kindling.frames.spark.JavaValues;
import kindling.frames.spark.SparkValues;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever steps made a vector, and so whatever its form, it acts as a list of its values. */
class VecTest {
  record Kind(String type, Function<Random, Object> value) {}

  static Stream<Kind> kinds() {
    long[] extremes = {Long.MIN_VALUE, -1, 0, Long.MAX_VALUE};
    return Stream.of(
        new Kind("string", r -> "ab\0é".repeat(5).substring(r.nextInt(3), 2 + r.nextInt(19))),
        new Kind("long", r -> (long) r.nextInt(5) - 2),
        new Kind("long", r -> extremes[r.nextInt(extremes.length)]),
        new Kind("decimal(18,2)", r -> BigDecimal.valueOf(r.nextInt(9) - 4, 2)),
        new Kind(
            "array<int>", r -> Arrays.asList(1, null, 3).subList(r.nextInt(2), 1 + r.nextInt(3))),
        new Kind("array<string>", r -> Collections.nCopies(r.nextInt(3), "a")));
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void randomStepsAgreeWithAList(Kind kind) {
    Random random = new Random(1);
    DataType type = DataType.fromDDL(kind.type);
    for (int trial = 0; trial < 200; trial++) {
      List<Vec> parts = new ArrayList<>();
      List<Object> expected = new ArrayList<>();
      for (int part = random.nextInt(4); part >= 0; part--) {
        List<Object> values =
            Stream.generate(() -> random.nextInt(5) == 0 ? null : kind.value.apply(random))
                .limit(random.nextInt(12))
                .toList();
        Vec vector = SparkValues.vector(type, values.size(), values::get);
        for (int step = random.nextInt(3); step > 0; step--) {
          int[] picks = random.ints(random.nextInt(60), -1, values.size()).toArray();
          List<Object> before = values;
          values = Arrays.stream(picks).mapToObj(i -> i < 0 ? null : before.get(i)).toList();
          vector = vector.take(picks);
        }
        parts.add(vector);
        expected.addAll(values);
      }
      assertActsAs(Vec.concat(type, parts), expected);
    }
  }

  @Test
  void arraysAreOrderedAsSparkOrdersThem() {
    DataType type = DataType.fromDDL("array<double>");
    Double[] elements = {null, -0.0, 0.0, 1.0, Double.NaN};
    Random random = new Random(1);
    Vec arrays =
        SparkValues.vector(
            type, 60, row -> random.ints(row % 3, 0, 5).mapToObj(i -> elements[i]).toList());
    for (int a = 0; a < arrays.size(); a++) {
      for (int b = 0; b < arrays.size(); b++) {
        int sparks =
            InternalValues.ordering(type)
                .compare(((ObjectVec) arrays).get(a), ((ObjectVec) arrays).get(b));
        assertThat(Integer.signum(arrays.comparator().compare(a, b)))
            .isEqualTo(Integer.signum(sparks));
      }
    }
  }

  @Test
  void takingRowsKeepsNoMoreTextThanIsCounted() {
    Vec source = SparkValues.vector(DataTypes.StringType, 2, row -> "x".repeat(row * 9999));
    TextVec taken = (TextVec) source.take(new int[100]);
    assertThat((long) taken.data().length).isLessThanOrEqualTo(taken.bytes());
  }

  @Test
  void onlyAsciiLettersChangeCase() {
    for (char end = 0; end < 128; end++) {
      String text =
          IntStream.rangeClosed(0, end).mapToObj(Character::toString).reduce("", String::concat);
      assertThat(flipped(text, 'a')).isEqualTo(text.toUpperCase(Locale.ROOT));
      assertThat(flipped(text, 'A')).isEqualTo(text.toLowerCase(Locale.ROOT));
      assertThat(flipped(text + "é", 'a')).isNull();
    }
  }

  private static String flipped(String text, char first) {
    FlatTextVec vector = (FlatTextVec) Vec.empty(DataTypes.StringType, 1);
    vector.add(text);
    return vector.flipAsciiCase(first) ? vector.get(0) : null;
  }

  private static void assertActsAs(Vec vector, List<Object> expected) {
    int size = expected.size();
    assertThat(values(vector)).isEqualTo(expected);
    assertThat(values(vector.copyRange(size / 3, size)))
        .isEqualTo(expected.subList(size / 3, size));
    List<Object> distinct = expected.stream().distinct().toList();
    Groups groups = Groups.of(List.of(vector), size);
    assertThat(IntStream.range(0, size).mapToObj(groups::of))
        .isEqualTo(
            expected.stream().map(value -> new ArrayList<>(distinct).indexOf(value)).toList());
    Vec repeated = Vec.empty(vector.type(), 0);
    List<Object> copies = new ArrayList<>();
    for (int row = 0; row < Math.min(size, 8); row++) {
      repeated.addRepeated(vector, row, row);
      copies.addAll(Collections.nCopies(row, expected.get(row)));
    }
    assertThat(values(repeated)).isEqualTo(copies);
  }

  private static List<Object> values(Vec vector) {
    return IntStream.range(0, vector.size()).mapToObj(JavaValues.of(vector)).toList();
  }
}
