package kindling.frames.spark;

import java.util.List;
import kindling.frames.vector.FlatTextVec;
import kindling.frames.vector.ObjectVec;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StringType;

/** The pieces of generated Java that read and fill vectors. */
final class VecCode {
  private static final String VALUES = InternalValues.class.getName();

  private VecCode() {}

  static String vecClass(DataType type) {
    return (type instanceof StringType ? TextVec.class : Vec.empty(type, 0).getClass()).getName();
  }

  /** Adds a field to the generated class and returns its name. */
  static String field(CodegenContext context, String type, String initial) {
    return context.addMutableState(
        type, "frames", name -> name + " = " + initial + ";", true, true);
  }

  static CodeBlock block(String code) {
    return new CodeBlock(Scala.seq(List.of(code)), Scala.seq(List.of()));
  }

  /** Code that reads one row of a vector into new variables. */
  static ExprCode read(CodegenContext context, Attribute column, String vector, String row) {
    DataType type = column.dataType();
    String cell = vector + ".get(" + row + ")";
    String read;
    if (type instanceof StringType) {
      read = VALUES + ".text(" + vector + ", " + row + ")";
    } else if (type instanceof BooleanType) {
      read = "(" + cell + " != 0)";
    } else if (type instanceof FloatType) {
      read = "Float.intBitsToFloat(" + cell + ")";
    } else if (Vec.empty(type, 0) instanceof ObjectVec) {
      read = "(" + CodeGenerator.boxedType(type) + ") " + cell;
    } else {
      read = "(" + CodeGenerator.javaType(type) + ") " + cell;
    }
    String isNull = context.freshName("isNull");
    String value = context.freshName("value");
    String code =
        """
        boolean %1$s = %2$s;
        %3$s %4$s = %5$s;
        if (!%1$s) %4$s = %6$s;
        """
            .formatted(
                isNull,
                column.nullable() ? vector + ".isNull(" + row + ")" : "false",
                CodeGenerator.javaType(type),
                value,
                CodeGenerator.defaultValue(type, false),
                read);
    return new ExprCode(
        block(code), JavaCode.isNullVariable(isNull), JavaCode.variable(value, type));
  }

  /** Code that appends an evaluated value to one column of a {@link BatchBuilder}. */
  static String append(String builder, int index, DataType type, ExprCode evaluated) {
    String vector = "((" + vecClass(type) + ") " + builder + ".columns[" + index + "])";
    String value = evaluated.value().code();
    String add;
    if (type instanceof StringType) {
      add =
          VALUES + ".addText((" + FlatTextVec.class.getName() + ") " + vector + ", " + value + ")";
    } else if (type instanceof BooleanType) {
      add = vector + ".add(" + value + " ? 1 : 0)";
    } else if (type instanceof FloatType) {
      add = vector + ".add(Float.floatToRawIntBits(" + value + "))";
    } else {
      add = vector + ".add(" + value + ")";
    }
    return "if (" + evaluated.isNull().code() + ") " + vector + ".addNull(); else " + add + ";\n";
  }
}
