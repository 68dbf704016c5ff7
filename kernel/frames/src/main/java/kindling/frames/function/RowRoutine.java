package kindling.frames.function;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import kindling.frames.spark.Converter;
import kindling.frames.spark.JavaValues;
import kindling.frames.spark.Routine;
import kindling.frames.spark.Schemas;
import kindling.frames.spark.SparkValues;
import kindling.frames.vector.Casts;
import kindling.frames.vector.Misfit;
import kindling.frames.vector.Words;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** A row UDF: Java values in, one Java value out. */
public final class RowRoutine extends BaseRoutine implements Routine.OnRows {
  private static final long serialVersionUID = 1L;

  public RowRoutine(UserFunction function) {
    super(function);
  }

  @Override
  public Object function() {
    return function.lambda();
  }

  @Override
  public Class<?> functionInterface() {
    return UserFunction.interfaceFor(function.parameters().size());
  }

  @Override
  public Class<?> parameter(int index) {
    return function.parameters().get(index);
  }

  @Override
  public void check(List<StructField> columns) {
    function.requireArguments(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      DataType type = columns.get(i).dataType();
      Class<?> arrivesAs = JavaValues.classOf(type);
      // Object stands for a class that only the values themselves can tell.
      boolean fits = arrivesAs == Object.class || parameter(i).isAssignableFrom(arrivesAs);
      if (!fits && widened(i, type).isEmpty()) {
        throw function.mismatch(i, columns.get(i), arrivesAs);
      }
    }
  }

  @Override
  public Converter argument(int index, StructField column) {
    Converter reader = JavaValues.reader(column.dataType());
    if (parameter(index).isAssignableFrom(JavaValues.classOf(column.dataType()))) {
      return reader;
    }
    return widened(index, column.dataType()).map(this::widening).orElse(reader);
  }

  @Override
  public @Nullable Object call(List<StructField> columns, @Nullable Object[] arguments) {
    try {
      return function.invoke(arguments);
    } catch (Throwable thrown) {
      throw failure(thrown, columns, arguments);
    }
  }

  @Override
  public @Nullable Object callDirectly(@Nullable Object[] given) {
    function.requireArguments(given.length);
    @Nullable Object[] arguments = Arrays.copyOf(given, given.length, Object[].class);
    for (int i = 0; i < arguments.length; i++) {
      Object value = arguments[i];
      if (value != null && !parameter(i).isInstance(value)) {
        int index = i;
        arguments[i] =
            Schemas.typeOf(value.getClass())
                .flatMap(type -> widened(index, type))
                .map(type -> widening(type).convert(value))
                .orElseThrow(() -> wrongArgument(index, value));
      }
    }
    Object result = call(List.of(), arguments);
    result().convertOrNull(result);
    return result;
  }

  /** A direct call has no columns. */
  @Override
  public RuntimeException failure(
      Throwable cause, List<StructField> columns, @Nullable Object[] arguments) {
    List<String> shown = new ArrayList<>();
    List<String> nulls = new ArrayList<>();
    for (int i = 0; i < arguments.length; i++) {
      String column = columns.isEmpty() ? "" : columns.get(i).name();
      shown.add((column.isEmpty() ? "" : column + " = ") + Words.value(arguments[i]));
      if (arguments[i] == null) {
        nulls.add("argument " + (i + 1) + (column.isEmpty() ? "" : " (" + column + ")"));
      }
    }
    String advice = "";
    if (!nulls.isEmpty()) {
      advice =
          String.format(
              "Its %s %s null. Spark passes nulls to a UDF, so test for them first, as in"
                  + " x == null ? null : x * x.",
              String.join(" and ", nulls), nulls.size() == 1 ? "was" : "were");
    } else if (cause instanceof ClassCastException) {
      advice = elementClasses(columns);
    }
    String on = shown.isEmpty() ? "" : " on " + String.join(", ", shown);
    return Failures.explain(name() + " failed" + on, cause, advice);
  }

  /** Java erases the element type of a parameter, so a wrong one shows only when it is used. */
  private static String elementClasses(List<StructField> columns) {
    return columns.stream()
        .filter(
            column ->
                column.dataType() instanceof ArrayType || column.dataType() instanceof MapType)
        .map(column -> column.name() + " arrives as " + genericName(column.dataType()) + ".")
        .collect(Collectors.joining(" "));
  }

  private static String genericName(DataType type) {
    if (type instanceof ArrayType array) {
      return "List<" + genericName(array.elementType()) + ">";
    }
    return type instanceof MapType map
        ? "Map<" + genericName(map.keyType()) + ", " + genericName(map.valueType()) + ">"
        : JavaValues.classOf(type).getSimpleName();
  }

  /** The wider number type that a parameter asks for, if values of this type widen to it. */
  private Optional<DataType> widened(int index, DataType from) {
    Optional<DataType> wanted =
        parameter(index) == BigDecimal.class
            ? Optional.of(new DecimalType(DecimalType.MAX_PRECISION(), 0))
            : Schemas.typeOf(parameter(index));
    return wanted.filter(to -> Casts.widens(from, to));
  }

  private Converter widening(DataType type) {
    Converter writer = SparkValues.writer(type);
    Converter reader = JavaValues.reader(type);
    return value -> {
      try {
        return reader.convert(writer.convert(value));
      } catch (Misfit e) {
        throw e.explain(name() + " was given");
      }
    };
  }
}
