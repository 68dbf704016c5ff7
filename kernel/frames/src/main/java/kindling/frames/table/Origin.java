package kindling.frames.table;

import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.columns.AbstractColumnParser;
import tech.tablesaw.columns.Column;

/**
 * The Spark field that a column was made from. Tablesaw's columns cannot be subclassed, so it rides
 * in the one slot that they all have, wrapped around the parser. It thereby follows the column into
 * any table, and is absent from every column that is computed from it.
 */
final class Origin<T> extends AbstractColumnParser<T> {
  private final StructField field;
  private final AbstractColumnParser<T> parser;

  private Origin(StructField field, AbstractColumnParser<T> parser) {
    super(parser.columnType());
    this.field = field;
    this.parser = parser;
  }

  static <T> Column<T> attach(StructField field, Column<T> column) {
    return column.setParser(new Origin<>(field, column.parser()));
  }

  static @Nullable StructField of(Column<?> column) {
    return column.parser() instanceof Origin<?> origin ? origin.field : null;
  }

  @Override
  public boolean canParse(String text) {
    return parser.canParse(text);
  }

  @Override
  public T parse(String text) {
    return parser.parse(text);
  }

  @Override
  public byte parseByte(String text) {
    return parser.parseByte(text);
  }

  @Override
  public short parseShort(String text) {
    return parser.parseShort(text);
  }

  @Override
  public int parseInt(String text) {
    return parser.parseInt(text);
  }

  @Override
  public long parseLong(String text) {
    return parser.parseLong(text);
  }

  @Override
  public float parseFloat(String text) {
    return parser.parseFloat(text);
  }

  @Override
  public double parseDouble(String text) {
    return parser.parseDouble(text);
  }
}
