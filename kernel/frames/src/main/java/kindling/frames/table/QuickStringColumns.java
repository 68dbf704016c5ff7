package kindling.frames.table;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import org.apache.spark.sql.types.StructField;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.Type;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.columns.Column;
import tech.tablesaw.columns.strings.DictionaryMap;

/**
 * Makes the string columns that vector UDFs receive. Their class is {@code StringColumn} with
 * {@link QuickStrings} mixed in. It cannot be written in Java, because the constructors of {@code
 * StringColumn} are private, so it is defined at run time as a nestmate with one constructor.
 */
public final class QuickStringColumns {
  private static final @Nullable Constructor<? extends StringColumn> CONSTRUCTOR = define();

  private QuickStringColumns() {}

  /** Gives the same values in the quicker class if the column is a string column from Spark. */
  public static Column<?> quicken(Column<?> column) {
    StructField origin = Origin.of(column);
    return origin != null && column instanceof StringColumn strings
        ? Origin.attach(origin, create(strings.name(), strings.getDictionary()))
        : column;
  }

  static StringColumn create(String name, DictionaryMap values) {
    try {
      return CONSTRUCTOR == null
          ? StringColumn.createInternal(name, values)
          : CONSTRUCTOR.newInstance(name, values);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Null if Tablesaw has a class loader of its own, where no nestmate can be defined from here. */
  private static @Nullable Constructor<? extends StringColumn> define() {
    if (StringColumn.class.getClassLoader() != QuickStrings.class.getClassLoader()) {
      return null;
    }
    try {
      return MethodHandles.privateLookupIn(StringColumn.class, MethodHandles.lookup())
          .defineHiddenClass(bytecode(), true, ClassOption.NESTMATE)
          .lookupClass()
          .asSubclass(StringColumn.class)
          .getConstructor(String.class, DictionaryMap.class);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] bytecode() {
    String parent = Type.getInternalName(StringColumn.class);
    String[] interfaces = {Type.getInternalName(QuickStrings.class)};
    String signature =
        MethodType.methodType(void.class, String.class, DictionaryMap.class)
            .toMethodDescriptorString();
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, parent + "$Quick", null, parent, interfaces);
    MethodVisitor code = writer.visitMethod(Opcodes.ACC_PUBLIC, "<init>", signature, null, null);
    for (int slot = 0; slot < 3; slot++) {
      code.visitVarInsn(Opcodes.ALOAD, slot);
    }
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, parent, "<init>", signature, false);
    code.visitInsn(Opcodes.RETURN);
    code.visitMaxs(0, 0);
    return writer.toByteArray();
  }
}
