package kindling.frames.function;

import com.google.common.reflect.TypeToken;
import java.io.Serializable;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the classes that a function declares for its parameters. */
final class Parameters {
  private Parameters() {}

  static List<Class<?>> of(Serializable function, int arity) {
    Class<?> type = function.getClass();
    if (type.isSynthetic() && replacement(function) instanceof SerializedLambda lambda) {
      String descriptor = lambda.getInstantiatedMethodType();
      String withoutResult = descriptor.substring(0, descriptor.indexOf(')') + 1) + "V";
      return MethodType.fromMethodDescriptorString(withoutResult, type.getClassLoader())
          .parameterList();
    }
    // The interface's type arguments are right even where the class overloads apply.
    Class<?> face = UserFunction.interfaceFor(arity);
    TypeToken<?> token = TypeToken.of(type);
    return Arrays.stream(face.getTypeParameters())
        .limit(arity)
        .<Class<?>>map(variable -> token.resolveType(variable).getRawType())
        .toList();
  }

  private static @Nullable Object replacement(Serializable function) {
    try {
      Method writeReplace = function.getClass().getDeclaredMethod("writeReplace");
      writeReplace.setAccessible(true);
      return writeReplace.invoke(function);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("A serialisable lambda could not describe itself", e);
    }
  }
}
