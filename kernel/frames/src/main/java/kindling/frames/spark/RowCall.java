package kindling.frames.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A call of a row UDF. Its public methods are for Catalyst and for its own generated code. */
public final class RowCall extends ScalarCall<Routine.OnRows> {
  private static final long serialVersionUID = 1L;

  private record Converters(
      List<StructField> fields, List<Converter> arguments, Converter result) {}

  private transient @Nullable Converters converters;

  /** Takes the expression's parts in the order of {@link #productElement}. */
  public RowCall(Routine.OnRows routine, ArgumentNames names, Seq<Expression> arguments) {
    super(routine, names, arguments);
  }

  public Object function() {
    return routine.function();
  }

  public Object argument(int index, Object value) {
    return converters().arguments.get(index).convert(value);
  }

  public Object result(Object value) {
    return converters().result.convert(value);
  }

  public RuntimeException failure(Throwable cause, @Nullable Object[] arguments) {
    return routine.failure(cause, fields(), arguments);
  }

  @Override
  public @Nullable Object eval(InternalRow input) {
    Converters ready = converters();
    @Nullable Object[] values = new Object[ready.arguments.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = ready.arguments.get(i).convertOrNull(children().apply(i).eval(input));
    }
    return ready.result.convertOrNull(routine.call(ready.fields, values));
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode target) {
    String self = context.addReferenceObj("call", this, RowCall.class.getName());
    String type = routine.functionInterface().getName();
    String function = VecCode.field(context, type, "(" + type + ") " + self + ".function()");
    StringBuilder code = new StringBuilder();
    List<String> arguments = new ArrayList<>();
    for (Expression child : Scala.list(children())) {
      ExprCode evaluated = child.genCode(context);
      String argument = context.freshName("argument");
      code.append(evaluated.code())
          .append(
              String.format(
                  "%nObject %1$s = null;%nif (!%2$s) %1$s = %3$s;%n",
                  argument,
                  evaluated.isNull(),
                  javaValue(self, arguments.size(), child.dataType(), evaluated.value().code())));
      arguments.add(argument);
    }
    String result = context.freshName("result");
    String boxed = CodeGenerator.boxedType(dataType());
    String converted = self + ".result(" + result + ")";
    if (Schemas.boxedClass(dataType()) != null) {
      converted = result + " instanceof " + boxed + " ? " + result + " : " + converted;
    }
    code.append(
        """
        Object %1$s = null;
        try {
          %1$s = %2$s.apply(%3$s);
        } catch (Throwable %4$s) {
          throw %5$s.failure(%4$s, new Object[] {%3$s});
        }
        boolean %6$s = %1$s == null;
        %7$s %8$s = %9$s;
        if (!%6$s) %8$s = (%10$s) (%11$s);
        """
            .formatted(
                result,
                function,
                String.join(", ", arguments),
                context.freshName("thrown"),
                self,
                target.isNull(),
                CodeGenerator.javaType(dataType()),
                target.value(),
                CodeGenerator.defaultValue(dataType(), false),
                boxed,
                converted));
    return new ExprCode(VecCode.block(code.toString()), target.isNull(), target.value());
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new RowCall(routine, names, children);
  }

  private String javaValue(String self, int index, DataType type, String value) {
    String object =
        CodeGenerator.isPrimitiveType(type)
            ? String.format(
                "%s.valueOf((%s) %s)",
                CodeGenerator.boxedType(type), CodeGenerator.javaType(type), value)
            : value;
    Class<?> boxed = Schemas.boxedClass(type);
    return boxed != null && routine.parameter(index).isAssignableFrom(boxed)
        ? object
        : self + ".argument(" + index + ", " + object + ")";
  }

  private Converters converters() {
    if (converters == null) {
      List<StructField> fields = fields();
      List<Converter> arguments =
          IntStream.range(0, fields.size())
              .mapToObj(i -> routine.argument(i, fields.get(i)))
              .toList();
      converters = new Converters(fields, arguments, routine.result());
    }
    return converters;
  }
}
