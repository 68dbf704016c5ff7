package kindling.repl.travel;

import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import kindling.repl.runtime.Names;
import kindling.repl.runtime.Scope;
import kindling.repl.spark.SparkObjects;

/**
 * Serialises values for a scope, and tells the reach of the notebook code that it meets in them.
 */
final class Packer extends ObjectOutputStream {
  final List<Object> shared = new ArrayList<>();

  /** Whether a lambda captured a local variable or a receiver. */
  boolean sawCapture;

  private final Reach reach;
  private final UnaryOperator<Object> codec;

  /** An object that cannot travel. */
  static final class Refused extends NotSerializableException {
    private static final long serialVersionUID = 1;
    final Class<?> type;

    Refused(Class<?> type) {
      super(type.getName());
      this.type = type;
    }
  }

  Packer(OutputStream bytes, Reach reach, UnaryOperator<Object> codec) throws IOException {
    super(bytes);
    this.reach = reach;
    this.codec = codec;
    enableReplaceObject(true);
  }

  @Override
  protected Object replaceObject(Object object) throws IOException {
    if (object instanceof String || object instanceof Number) {
      return object;
    }
    Object identity = object instanceof Scope ? object : SparkObjects.shared(object);
    if (identity != null) {
      shared.add(identity);
      return new Scope.Shared(shared.size() - 1);
    }
    if (object instanceof SerializedLambda lambda) {
      sawCapture |= lambda.getCapturedArgCount() > 0;
      reach.addCode(
          lambda.getImplClass(), lambda.getImplMethodName() + lambda.getImplMethodSignature());
    }
    Object portable = codec.apply(object);
    Class<?> type = portable.getClass();
    boolean serialisable = portable instanceof Serializable;
    if (!serialisable || SparkObjects.isSession(type) || SparkObjects.isDistributed(type)) {
      throw new Refused(type);
    }
    return portable;
  }

  @Override
  protected void annotateClass(Class<?> type) {
    String name = type.getName().replace('.', '/');
    if (Names.isNotebook(name) && !type.isSynthetic()) {
      reach.addType(name);
    }
  }
}
