package kindling.frames.spark;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kindling.frames.FrameException;
import kindling.frames.vector.Misfit;
import kindling.frames.vector.Words;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a row, record or map that stands for a struct. */
public final class Structs {
  private Structs() {}

  /** The values in the type's order: by name where the value has names, otherwise by position. */
  public static @Nullable Object[] values(Object struct, StructType type) {
    List<String> names = names(struct);
    List<?> values = values(struct);
    if (values == null) {
      throw new Misfit(struct, type, "A struct takes a row(...), a record or a Map.");
    }
    if (values.size() != type.size()) {
      throw new Misfit(
          struct,
          type,
          "It has "
              + Words.count(values.size(), "value")
              + " for "
              + Words.count(type.size(), "field")
              + ".");
    }
    if (names == null || names.equals(Arrays.asList(type.fieldNames()))) {
      return values.toArray(new Object[0]);
    }
    int[] positions = Schemas.positions(names, type);
    if (Arrays.stream(positions).distinct().filter(at -> at >= 0).count() != positions.length) {
      throw new Misfit(struct, type, "Its fields are named " + names + ".");
    }
    return Arrays.stream(positions).mapToObj(values::get).toArray();
  }

  /** The names of the fields, or null if the value has none. */
  static @Nullable List<String> names(Object struct) {
    if (struct instanceof Row row && row.schema() != null) {
      return Arrays.asList(row.schema().fieldNames());
    } else if (struct instanceof Map<?, ?> map) {
      return map.keySet().stream().map(String::valueOf).toList();
    } else if (struct instanceof Record) {
      return components(struct).map(RecordComponent::getName).toList();
    }
    return null;
  }

  /** The values of the fields, or null if the value cannot stand for a struct. */
  static @Nullable List<?> values(Object struct) {
    if (struct instanceof Row row) {
      return IntStream.range(0, row.size()).mapToObj(row::get).toList();
    } else if (struct instanceof Map<?, ?> map) {
      return new ArrayList<>(map.values());
    } else if (struct instanceof Record) {
      return components(struct).map(component -> read(component, struct)).toList();
    }
    return null;
  }

  private static Stream<RecordComponent> components(Object record) {
    return Arrays.stream(record.getClass().getRecordComponents());
  }

  private static @Nullable Object read(RecordComponent component, Object record) {
    try {
      Method accessor = component.getAccessor();
      accessor.setAccessible(true);
      return accessor.invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new FrameException("Cannot read " + component.getName() + " of " + record + ".", e);
    }
  }
}
