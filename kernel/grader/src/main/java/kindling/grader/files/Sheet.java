package kindling.grader.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file as a spreadsheet saved it, without its title rows and empty rows.
 *
 * @param marked whether it starts with a byte order mark
 */
public record Sheet(
    Path file, char delimiter, boolean marked, List<String> header, List<Row> rows) {
  /** A spreadsheet keeps no more digits of a number. */
  private static final int DIGITS_KEPT = 15;

  private static final Pattern FORMULA = Pattern.compile("'*\\s*[=+\\-@]|'*[\t\r]");

  /**
   * A row, padded to the header's width.
   *
   * @param number its number in a spreadsheet
   */
  public record Row(long number, List<String> cells) {
    /** A cell without the space around it, or "" for column -1: {@code row.get(0)}. */
    public String get(int column) {
      return column < 0 ? "" : cells.get(column).replace('\u00a0', ' ').strip();
    }
  }

  /** A new sheet with no rows: {@code Sheet.create(file, List.of("student"))}. */
  public static Sheet create(Path file, List<String> header) {
    return new Sheet(file, ',', false, new ArrayList<>(header), new ArrayList<>());
  }

  /**
   * Finds the header, and by it the delimiter: {@code Sheet.read(file, names ->
   * names.contains("id"), "an id column")}.
   *
   * @param isHeader is given a row's cells as {@link Text#key} writes them
   */
  public static Sheet read(Path file, Predicate<List<String>> isHeader, String wanted)
      throws IOException {
    String text;
    try (InputStream bytes = Files.newInputStream(file)) {
      text = Text.read(bytes, file.toString());
    }
    Sheet best = null;
    for (char delimiter : new char[] {',', ';', '\t'}) {
      Sheet found = parse(file, text, delimiter, isHeader);
      best =
          found != null && (best == null || found.header.size() > best.header.size())
              ? found
              : best;
    }
    if (best == null) {
      throw new IOException("%s has no header row with %s.".formatted(file, wanted));
    }
    for (Row row : best.rows) {
      if (row.cells.stream().skip(best.header.size()).anyMatch(cell -> !cell.isBlank())) {
        throw new IOException(
            "%s has more cells than the header. Put a value that contains \"%c\" in quotation marks."
                .formatted(best.place(row), best.delimiter));
      }
    }
    return best;
  }

  private static @Nullable Sheet parse(
      Path file, String text, char delimiter, Predicate<List<String>> isHeader) throws IOException {
    boolean marked = text.startsWith(Text.BYTE_ORDER_MARK);
    Sheet sheet = null;
    CSVFormat format =
        format(delimiter)
            .builder()
            .setIgnoreEmptyLines(false)
            .setIgnoreSurroundingSpaces(true)
            .setTrailingData(true)
            .get();
    try (CSVParser parser = CSVParser.parse(text.substring(marked ? 1 : 0), format)) {
      for (CSVRecord record : parser) {
        List<String> cells = new ArrayList<>(record.toList());
        if (sheet == null) {
          if (isHeader.test(cells.stream().map(Text::key).toList())) {
            sheet = new Sheet(file, delimiter, marked, cells, new ArrayList<>());
          }
        } else if (!cells.stream().allMatch(String::isBlank) && !cells.equals(sheet.header)) {
          while (cells.size() < sheet.header.size()) {
            cells.add("");
          }
          sheet.rows.add(new Row(record.getRecordNumber(), cells));
        }
      }
    } catch (UncheckedIOException e) {
      if (sheet != null) {
        throw new IOException(
            "%s has a quotation mark that is never closed: %s"
                .formatted(file, ExceptionUtils.getRootCause(e).getMessage()),
            e);
      }
    }
    return sheet;
  }

  private static CSVFormat format(char delimiter) {
    return CSVFormat.DEFAULT.builder().setDelimiter(delimiter).setRecordSeparator('\n').get();
  }

  /** The column of this name, or -1: {@code sheet.column("grade")}. */
  public int column(String name) {
    return IntStream.range(0, header.size())
        .filter(i -> Text.key(header.get(i)).equals(Text.key(name)))
        .findFirst()
        .orElse(-1);
  }

  /** Adds an empty column, unless there is one of this name: {@code sheet.addColumn("note")}. */
  public void addColumn(String name) {
    if (column(name) < 0) {
      rows.forEach(row -> row.cells.add(header.size(), ""));
      header.add(name);
    }
  }

  /** Where a row is, for a message: {@code sheet.place(row)}. */
  public String place(Row row) {
    return "Row %d of %s".formatted(row.number, file);
  }

  /**
   * A cell as a number with a decimal point or comma; empty if it is none: {@code
   * Sheet.number("1,5")}.
   */
  public static OptionalDouble number(String cell) {
    return cell.matches("(\\d+([.,]\\d*)?|[.,]\\d+)([eE][+-]?\\d{1,2})?")
        ? OptionalDouble.of(Double.parseDouble(cell.replace(',', '.')))
        : OptionalDouble.empty();
  }

  /**
   * Whether a cell is this name, or what a spreadsheet makes of a name that looks like a number:
   * {@code Sheet.couldBe("123", "00123")}.
   */
  public static boolean couldBe(String cell, String name) {
    if (Text.key(cell).equals(Text.key(name))) {
      return true;
    }
    // A spreadsheet writes no leading zero, so a cell that has one is as it was typed.
    if (number(cell).isEmpty() || number(name).isEmpty() || cell.matches("0\\d.*")) {
      return false;
    }
    BigDecimal shown = new BigDecimal(cell.replace(',', '.'));
    BigDecimal whole = new BigDecimal(name.replace(',', '.'));
    int digits = cell.matches(".*[eE].*") ? shown.precision() : DIGITS_KEPT;
    return Stream.of(RoundingMode.HALF_UP, RoundingMode.DOWN)
        .anyMatch(mode -> whole.round(new MathContext(digits, mode)).compareTo(shown) == 0);
  }

  /**
   * Adds a row of text that no spreadsheet will run as a formula: {@code sheet.add(List.of("=1"))}.
   */
  public void add(List<String> cells) {
    rows.add(
        new Row(rows.size() + 2L, new ArrayList<>(cells.stream().map(Sheet::asText).toList())));
  }

  /** The text behind an apostrophe if it could be read as a formula: {@code Sheet.asText("=1")}. */
  public static String asText(String cell) {
    return FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell;
  }

  /** Undoes {@link #asText}: {@code Sheet.original("'=1")}. */
  public static String original(String cell) {
    return cell.startsWith("'") && FORMULA.matcher(cell).lookingAt() ? cell.substring(1) : cell;
  }

  /** Saves the sheet in its own dialect: {@code sheet.write(sheet.file())}. */
  public void write(Path target) throws IOException {
    StringBuilder text = new StringBuilder(marked ? Text.BYTE_ORDER_MARK : "");
    try (CSVPrinter printer = new CSVPrinter(text, format(delimiter))) {
      printer.printRecord(header);
      printer.printRecords(rows.stream().map(Row::cells));
    }
    Atomic.write(target, text.toString());
  }
}
