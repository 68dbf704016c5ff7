package kindling.repl.runtime;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.guardWithTest;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The bootstrap methods of linked code, and the other hooks that the linker calls by name. */
@SuppressWarnings("DoNotCallSuggester") // Linked code calls the methods that only throw.
public final class Links {
  private static final MethodHandle IS_NOTEBOOK = find(Context.class, "isNotebook", boolean.class);
  private static final MethodHandle READ = find(Links.class, "read", Object.class, Slot.class);
  private static final MethodHandle WRITE = find(Links.class, "write", void.class, Slot.class);
  private static final MethodHandle IS_VERSION =
      find(Links.class, "isVersion", boolean.class, Slot.class, int.class);
  private static final MethodHandle ADD_VERSION =
      find(Links.class, "addVersion", MethodHandle.class, Dispatch.class);

  private Links() {}

  static MethodHandle find(Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
    try {
      return MethodHandles.lookup().findStatic(owner, name, methodType(result, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  /** Links a read (no parameter) or a write of a notebook variable or static field. */
  public static CallSite variable(Lookup caller, String name, MethodType type, Class<?> owner)
      throws ReflectiveOperationException {
    Slot slot = Slot.of(owner.getName() + "." + name);
    boolean isRead = type.parameterCount() == 0;
    MethodHandle real =
        isRead
            ? caller.findStaticGetter(owner, name, type.returnType())
            : caller.findStaticSetter(owner, name, type.parameterType(0));
    MethodHandle copy =
        dropArguments((isRead ? READ : WRITE).bindTo(slot), 0, type.parameterList());
    return new ConstantCallSite(guardWithTest(IS_NOTEBOOK, real, copy.asType(type)));
  }

  static @Nullable Object read(Slot variable) {
    Scope scope = Context.scope();
    if (scope == null) {
      throw TravelException.outsideFunction(variable.name());
    }
    return scope.read(variable);
  }

  static void write(Slot variable) {
    throw TravelException.assignment(variable.name());
  }

  /** Links a shell's method to whichever version of its code the calling thread sees. */
  public static CallSite dispatch(Lookup shell, String name, MethodType type) {
    Dispatch site = new Dispatch(shell, name, type);
    site.setTarget(
        MethodHandles.foldArguments(MethodHandles.exactInvoker(type), ADD_VERSION.bindTo(site)));
    return site;
  }

  private static final class Dispatch extends MutableCallSite {
    private final Lookup shell;
    private final String name;

    Dispatch(Lookup shell, String name, MethodType type) {
      super(type);
      this.shell = shell;
      this.name = name;
    }
  }

  static boolean isVersion(Slot unit, int version) {
    return Context.versions().of(unit) == version;
  }

  static MethodHandle addVersion(Dispatch site) throws ReflectiveOperationException {
    String className = site.shell.lookupClass().getName();
    Slot unit = Slot.of(Names.unit(className));
    int version = Context.versions().of(unit);
    Class<?> body = site.shell.findClass(Names.body(className, version));
    MethodHandle code = site.shell.findStatic(body, site.name, site.type());
    site.setTarget(
        guardWithTest(insertArguments(IS_VERSION, 0, unit, version), code, site.getTarget()));
    return code;
  }

  /** Links a body's use of a private, protected or super member, with its shell's rights. */
  public static CallSite member(
      Lookup body, String name, MethodType type, int kind, Class<?> shell, Class<?> owner)
      throws ReflectiveOperationException {
    Lookup lookup = MethodHandles.privateLookupIn(shell, body);
    MethodHandle member =
        switch (kind) {
          case MethodHandleInfo.REF_getField -> lookup.findGetter(owner, name, type.returnType());
          case MethodHandleInfo.REF_putField ->
              lookup.findSetter(owner, name, type.parameterType(1));
          case MethodHandleInfo.REF_invokeStatic -> lookup.findStatic(owner, name, type);
          case MethodHandleInfo.REF_invokeVirtual ->
              lookup.findVirtual(owner, name, type.dropParameterTypes(0, 1));
          case MethodHandleInfo.REF_invokeSpecial ->
              lookup.findSpecial(owner, name, type.dropParameterTypes(0, 1), shell);
          default -> throw new IllegalArgumentException("Unknown kind of member: " + kind);
        };
    return new ConstantCallSite(member.asFixedArity().asType(type));
  }

  /** Makes a serialised lambda again, from the factory that its body has for it. */
  public static Object revive(SerializedLambda lambda, Class<?> body)
      throws ReflectiveOperationException {
    Object[] captured = new Object[lambda.getCapturedArgCount()];
    Arrays.setAll(captured, lambda::getCapturedArg);
    for (Method method : body.getDeclaredMethods()) {
      if (method.getName().equals(Names.FACTORY + lambda.getImplMethodName())) {
        return method.invoke(null, captured);
      }
    }
    throw new NoSuchMethodException(lambda.getImplMethodName());
  }

  /** A shell's static initialiser. Executors skip it: their values come with each function. */
  public static void initialise(Class<?> shell) {
    if (Driver.instance != null) {
      Driver.instance.initialise(shell);
    }
  }

  /** Stands in for {@code System.exit}. */
  public static void exit(int status) {
    throw new ExitRefused(status);
  }

  /** Stands in for {@code Runtime.exit} and {@code Runtime.halt}. */
  public static void exit(Runtime runtime, int status) {
    exit(status);
  }
}
