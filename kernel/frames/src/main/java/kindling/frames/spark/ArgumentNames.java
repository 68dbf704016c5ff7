package kindling.frames.spark;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.classic.ColumnNodeExpression;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * The names of a call's arguments, kept from when they were first resolved. By the time a call
 * runs, Spark has replaced its columns with positions, which would make poor messages.
 */
record ArgumentNames(List<String> names) implements Serializable {
  static final ArgumentNames UNKNOWN = new ArgumentNames(List.of());

  /** These names if they are known, or else those of the expressions if they are resolved. */
  ArgumentNames orOf(Seq<Expression> expressions) {
    if (!names.isEmpty() || !expressions.forall(ArgumentNames::isKnown)) {
      return this;
    }
    return new ArgumentNames(labels(expressions));
  }

  List<StructField> fields(Seq<Expression> expressions) {
    List<String> known = names.isEmpty() ? labels(expressions) : names;
    return IntStream.range(0, expressions.size())
        .mapToObj(i -> Schemas.field(known.get(i), expressions.apply(i).dataType()))
        .toList();
  }

  /** Names are only for messages: calls that differ in nothing else are the same call. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ArgumentNames;
  }

  @Override
  public int hashCode() {
    return 0;
  }

  /** A column that Spark has yet to convert claims to be resolved. */
  private static boolean isKnown(Expression argument) {
    return !argument.exists(ColumnNodeExpression.class::isInstance) && argument.resolved();
  }

  private static List<String> labels(Seq<Expression> arguments) {
    return Scala.list(arguments).stream()
        .map(
            argument ->
                org.apache.spark.sql.catalyst.util.package$.MODULE$.toPrettySQL(argument, false))
        .toList();
  }
}
