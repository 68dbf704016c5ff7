package kindling.checks;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.fail;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import kindling.checks.RowMatcher.Leftovers;
import kindling.frames.Frames;
import kindling.frames.embed.Embedding;
import kindling.frames.vector.Words;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Dataset;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/** Compares two Datasets or tables, and says how they differ. */
final class RowComparison {
  static final int ROW_LIMIT = 100_000;

  private static final int SURPLUS_FETCHED = 1_000;
  private static final int ROWS_SHOWN = 5;
  private static final int CELL_WIDTH = 200;

  private RowComparison() {}

  static void assertEqual(Object expectedRows, @Nullable Object actualRows, double tolerance) {
    if (!(tolerance >= 0)) {
      throw new IllegalArgumentException(
          "The tolerance must be zero or more, but is " + tolerance + ".");
    }
    Table expected = table(expectedRows, ROW_LIMIT + 1);
    if (expected.rowCount() > ROW_LIMIT) {
      throw new IllegalArgumentException(
          "assertRowsEqual compares up to %s. Compare a summary instead."
              .formatted(Words.count(ROW_LIMIT, "row")));
    }
    int fetched = expected.rowCount() + SURPLUS_FETCHED;
    Table actual = table(actualRows, fetched);
    if (!expected.columnNames().equals(actual.columnNames())) {
      fail(
          "The columns differ.\n  expected: %s\n  actual:   %s"
              .formatted(expected.columnNames(), actual.columnNames()));
    }
    List<Boolean> loose =
        IntStream.range(0, expected.columnCount())
            .mapToObj(column -> hasFloats(expected, column) || hasFloats(actual, column))
            .toList();
    Leftovers leftovers = new RowMatcher(tolerance, loose::get).match(rows(expected), rows(actual));
    if (!leftovers.missing().isEmpty() || !leftovers.unexpected().isEmpty()) {
      String count =
          String.format(
              Locale.ROOT, actual.rowCount() < fetched ? "%,d" : "at least %,d", actual.rowCount());
      fail(
          "The rows differ. Expected %s and got %s."
                  .formatted(Words.count(expected.rowCount(), "row"), count)
              + list("Missing", expected.columnNames(), leftovers.missing())
              + list("Not expected", expected.columnNames(), leftovers.unexpected()));
    }
  }

  /** A wrong answer can be endless, so no more is fetched than the comparison needs. */
  private static Table table(@Nullable Object rows, int limit) {
    if (rows instanceof Dataset<?> dataset) {
      return Frames.toFrame(dataset.limit(limit));
    }
    if (rows instanceof Table table) {
      return table.rowCount() > limit ? table.first(limit) : table;
    }
    String kind = rows == null ? "null" : "a " + rows.getClass().getSimpleName();
    return fail("Expected a Dataset or a frame, but got " + kind + ".");
  }

  private static boolean hasFloats(Table table, int column) {
    // The names of a struct's fields are followed by a colon.
    return Embedding.typeName(table, column).matches("(?is).*\\b(double|float)\\b(?!:).*");
  }

  private static List<List<@Nullable Object>> rows(Table table) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int row = 0; row < table.rowCount(); row++) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int column = 0; column < table.columnCount(); column++) {
        values.add(Embedding.cell(table, row, column));
      }
      rows.add(values);
    }
    return rows;
  }

  private static String list(
      String title, List<String> columns, List<List<@Nullable Object>> rows) {
    if (rows.isEmpty()) {
      return "";
    }
    Function<List<@Nullable Object>, String> line =
        row ->
            IntStream.range(0, columns.size())
                .mapToObj(
                    i ->
                        columns.get(i)
                            + "="
                            + StringUtils.abbreviate(Values.show(row.get(i)), CELL_WIDTH))
                .collect(joining(", ", "\n  ", ""));
    String shown = rows.stream().limit(ROWS_SHOWN).map(line).collect(joining());
    return "\n" + title + ":" + shown + (rows.size() > ROWS_SHOWN ? "\n  and more" : "");
  }
}
