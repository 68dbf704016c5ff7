package kindling.frames.table;

import java.util.List;
import kindling.frames.FrameException;
import kindling.frames.ObjectColumn;
import kindling.frames.vector.Words;
import tech.tablesaw.columns.AbstractColumnParser;
import tech.tablesaw.columns.AbstractColumnType;
import tech.tablesaw.columns.Column;
import tech.tablesaw.io.ReadOptions;

/** The one Tablesaw column type of all object columns. */
public final class ObjectColumnType extends AbstractColumnType {
  public static final ObjectColumnType INSTANCE = new ObjectColumnType();

  private ObjectColumnType() {
    super(Integer.BYTES, "OBJECT", "Object");
  }

  /** A parser that refuses all text, as nothing says what object it stands for. */
  public static <T> AbstractColumnParser<T> parser() {
    return new AbstractColumnParser<>(INSTANCE) {
      @Override
      public boolean canParse(String text) {
        return false;
      }

      @Override
      public T parse(String text) {
        throw new FrameException(
            "An object column cannot parse " + Words.value(text) + ". Append the value itself.");
      }
    };
  }

  @Override
  public Column<?> create(String name) {
    return ObjectColumn.create(name, List.of());
  }

  @Override
  public AbstractColumnParser<?> customParser(ReadOptions options) {
    return parser();
  }
}
