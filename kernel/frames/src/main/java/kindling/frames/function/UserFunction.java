package kindling.frames.function;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import kindling.frames.FrameException;
import kindling.frames.Lambda0;
import kindling.frames.Lambda1;
import kindling.frames.Lambda2;
import kindling.frames.Lambda3;
import kindling.frames.Lambda4;
import kindling.frames.spark.Schemas;
import kindling.frames.table.TablesawSetup;
import kindling.frames.vector.Words;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * A user's function with all that was declared about it.
 *
 * @param lambda one of the {@code Lambda} interfaces
 * @param setUp makes a first, extra argument once for each task, if the function has one
 * @param parameters the classes of the parameters that take Spark's columns
 */
public record UserFunction(
    String name,
    DataType returnType,
    boolean deterministic,
    Serializable lambda,
    @Nullable Lambda0<?> setUp,
    List<Class<?>> parameters)
    implements Serializable {

  static {
    // On an executor, this is the first of our classes to be loaded before a user's code runs.
    TablesawSetup.ensure();
  }

  private static final List<Class<?>> INTERFACES =
      List.of(Lambda0.class, Lambda1.class, Lambda2.class, Lambda3.class, Lambda4.class);

  /** Describes a lambda of {@code arity} parameters, the set-up's included. */
  public static UserFunction of(
      String name,
      DataType returnType,
      @Nullable Lambda0<?> setUp,
      Serializable lambda,
      int arity) {
    List<Class<?>> all = Parameters.of(Objects.requireNonNull(lambda, "function"), arity);
    List<Class<?>> parameters = List.copyOf(all.subList(setUp == null ? 0 : 1, arity));
    return new UserFunction(name, Schemas.declared(returnType), true, lambda, setUp, parameters);
  }

  public UserFunction named(String newName) {
    if (newName.isBlank()) {
      throw new FrameException("A function's name cannot be blank.");
    }
    return new UserFunction(newName, returnType, deterministic, lambda, setUp, parameters);
  }

  public UserFunction nondeterministic() {
    return new UserFunction(name, returnType, false, lambda, setUp, parameters);
  }

  static Class<?> interfaceFor(int arity) {
    return INTERFACES.get(arity);
  }

  /** Calls the lambda, with the set-up's result as the first argument if there is one. */
  @SuppressWarnings("unchecked") // The lambda casts its own arguments.
  @Nullable Object invoke(@Nullable Object[] a) throws Exception {
    return switch (a.length) {
      case 0 -> ((Lambda0<?>) lambda).apply();
      case 1 -> ((Lambda1<Object, ?>) lambda).apply(a[0]);
      case 2 -> ((Lambda2<Object, Object, ?>) lambda).apply(a[0], a[1]);
      case 3 -> ((Lambda3<Object, Object, Object, ?>) lambda).apply(a[0], a[1], a[2]);
      default ->
          ((Lambda4<Object, Object, Object, Object, ?>) lambda).apply(a[0], a[1], a[2], a[3]);
    };
  }

  void requireArguments(int given) {
    if (given != parameters.size()) {
      throw new FrameException(
          String.format(
              "%s takes %s, but was given %d.",
              name, Words.count(parameters.size(), "argument"), given));
    }
  }

  /** The error for a column that a parameter cannot take. */
  FrameException mismatch(int index, StructField column, Class<?> arrivesAs) {
    return new FrameException(
        String.format(
            "Parameter %d of %s has the type %s, but its argument %s is %s, which arrives as %s."
                + " Declare the parameter as %6$s, or cast the argument.",
            index + 1,
            name,
            parameters.get(index).getSimpleName(),
            column.name(),
            column.dataType().catalogString(),
            arrivesAs.getSimpleName()));
  }
}
