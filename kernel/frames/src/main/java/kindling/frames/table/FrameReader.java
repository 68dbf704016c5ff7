package kindling.frames.table;

import java.io.File;
import java.io.InputStream;
import java.io.Reader;
import java.net.URL;
import java.sql.ResultSet;
import java.sql.SQLException;
import kindling.frames.Frame;
import tech.tablesaw.api.Table;
import tech.tablesaw.io.DataFrameReader;
import tech.tablesaw.io.ReadOptions;
import tech.tablesaw.io.csv.CsvReadOptions;

/** Tablesaw's file readers, giving frames. */
public final class FrameReader extends DataFrameReader {
  public FrameReader() {
    super(Table.defaultReaderRegistry);
  }

  @Override
  public Frame url(String url) {
    return frame(super.url(url));
  }

  @Override
  public Frame url(URL url) {
    return frame(super.url(url));
  }

  @Override
  public Frame string(String text, String extension) {
    return frame(super.string(text, extension));
  }

  @Override
  public Frame file(String file) {
    return frame(super.file(file));
  }

  @Override
  public Frame file(File file) {
    return frame(super.file(file));
  }

  @Override
  public <T extends ReadOptions> Frame usingOptions(T options) {
    return frame(super.usingOptions(options));
  }

  @Override
  public Frame db(ResultSet rows) throws SQLException {
    return frame(super.db(rows));
  }

  @Override
  public Frame db(ResultSet rows, String name) throws SQLException {
    return frame(super.db(rows, name));
  }

  @Override
  public Frame csv(String file) {
    return frame(super.csv(file));
  }

  @Override
  public Frame csv(String text, String name) {
    return frame(super.csv(text, name));
  }

  @Override
  public Frame csv(File file) {
    return frame(super.csv(file));
  }

  @Override
  public Frame csv(InputStream in) {
    return frame(super.csv(in));
  }

  @Override
  public Frame csv(InputStream in, String name) {
    return frame(super.csv(in, name));
  }

  @Override
  public Frame csv(URL url) {
    return frame(super.csv(url));
  }

  @Override
  public Frame csv(Reader in) {
    return frame(super.csv(in));
  }

  @Override
  public Frame csv(CsvReadOptions.Builder options) {
    return frame(super.csv(options));
  }

  @Override
  public Frame csv(CsvReadOptions options) {
    return frame(super.csv(options));
  }

  private static Frame frame(Table table) {
    return Frame.create(table.name(), table.columns());
  }
}
