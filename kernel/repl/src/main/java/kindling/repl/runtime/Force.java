package kindling.repl.runtime;

import com.sun.jna.Function;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The last resort for a loop inside a library, which has no polls. Java 20 took {@code Thread.stop}
 * away, but the JVM's tool interface can still make a thread throw, as it does for debuggers.
 */
public final class Force {
  private static final int JVMTI_VERSION = 0x30010000;
  private static final int CAN_SIGNAL_THREAD = 1 << 10;

  // Places in the function tables of jni.h and jvmti.h, from zero.
  private static final int GET_ENV = 6;
  private static final int STOP_THREAD = 6;
  private static final int ADD_CAPABILITIES = 141;

  private static @Nullable Pointer tools;

  private Force() {}

  /** Makes a thread throw, wherever in Java code it is. If the JVM refuses, the log says so. */
  public static synchronized void toThrow(Thread thread, Throwable thrown) {
    try {
      if (tools == null) {
        tools = openTools();
      }
      call(tools, STOP_THREAD, tools, thread, thrown);
    } catch (IllegalStateException | LinkageError refused) {
      LoggerFactory.getLogger(Force.class).warn("Cannot stop {}", thread, refused);
    }
  }

  private static Pointer openTools() {
    PointerByReference jvm = new PointerByReference();
    Object[] arguments = {jvm, 1, new int[1]};
    require(NativeLibrary.getProcess().getFunction("JNI_GetCreatedJavaVMs").invokeInt(arguments));
    PointerByReference opened = new PointerByReference();
    call(jvm.getValue(), GET_ENV, jvm.getValue(), opened, JVMTI_VERSION);
    call(
        opened.getValue(),
        ADD_CAPABILITIES,
        opened.getValue(),
        new int[] {CAN_SIGNAL_THREAD, 0, 0, 0});
    return opened.getValue();
  }

  private static void call(Pointer owner, int index, Object... arguments) {
    Pointer address = owner.getPointer(0).getPointer((long) index * Native.POINTER_SIZE);
    Map<String, Boolean> options = Map.of(Library.OPTION_ALLOW_OBJECTS, true);
    require((Integer) Function.getFunction(address).invoke(int.class, arguments, options));
  }

  private static void require(int status) {
    if (status != 0) {
      throw new IllegalStateException("The JVM answered with error " + status);
    }
  }
}
