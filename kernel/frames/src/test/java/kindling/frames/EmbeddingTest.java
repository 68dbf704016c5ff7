package kindling.frames;

import static kindling.frames.Checks.*;
import static kindling.frames.Frames.*;
import static org.assertj.core.api.Assertions.assertThat;
import static tech.tablesaw.aggregate.AggregateFunctions.*;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import kindling.frames.embed.Embedding;
import org.junit.jupiter.api.Test;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

class EmbeddingTest {
  record Point(int x) implements Serializable {}

  @Test
  void aFrameTravelsExactly() throws Exception {
    Frame frame = toFrame(EdgeValues.of(Sessions.local(), EdgeValues.ALL)).setName("edges");
    Frame copy = (Frame) ship(frame);
    assertThat(copy.name()).isEqualTo("edges");
    assertThat(copy.schema()).isEqualTo(frame.schema());
    assertThat(copy.types()).isEqualTo(frame.types());
    assertThat(rows(copy)).isEqualTo(rows(frame));
  }

  @Test
  void tablesAndColumnsKeepTheirClassAndAreCopies() throws Exception {
    Table table =
        Table.create(
            "plain",
            StringColumn.create("s", "a", ""),
            LongColumn.create("n", 1L, Long.MIN_VALUE),
            ObjectColumn.create("p", Arrays.asList(new Point(1), null)));
    Table copy = (Table) ship(table);
    assertThat(copy).isExactlyInstanceOf(Table.class);
    assertRows(copy, row("a", 1L, new Point(1)), row(null, null, null));
    LongColumn column = (LongColumn) ship(table.column("n"));
    column.set(0, 2L);
    assertThat(table.longColumn("n").getLong(0)).isOne();
    assertThat(ship("text")).isEqualTo("text");
  }

  @Test
  void showsCellsAndTypes() {
    Instant fine = Instant.parse("2020-01-01T00:00:00.000250Z");
    Frame frame =
        Frame.of("at timestamp, s string", row(fine, ""))
            .addColumns(ObjectColumn.create("o", List.of(Locale.UK)));
    assertRows(frame, row(fine, "", Locale.UK));
    assertThat(IntStream.range(0, 3).mapToObj(i -> Embedding.typeName(frame, i)))
        .containsExactly("timestamp", "string", "object");
  }

  private static Object ship(Object value) throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(Embedding.portable(value));
    }
    return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }
}
