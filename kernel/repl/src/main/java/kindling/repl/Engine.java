package kindling.repl;

import java.util.HashMap;
import java.util.Map;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;
import kindling.repl.link.Linker;

/**
 * JShell's execution engine, which runs nothing. It hands classes to the linker, and the REPL runs
 * them once JShell has settled, so results and exceptions stay real objects.
 */
final class Engine implements ExecutionControl, ExecutionControlProvider {
  private final Linker linker;

  Engine(Linker linker) {
    this.linker = linker;
  }

  @Override
  public String name() {
    return "kindling";
  }

  @Override
  public ExecutionControl generate(ExecutionEnv environment, Map<String, String> parameters) {
    return this;
  }

  @Override
  public void load(ClassBytecodes[] classes) {
    linker.add(byName(classes));
  }

  @Override
  public void redefine(ClassBytecodes[] classes) throws NotImplementedException {
    if (!linker.redefine(byName(classes))) {
      throw new NotImplementedException("The shape changed, so it needs a new class");
    }
  }

  private static Map<String, byte[]> byName(ClassBytecodes[] classes) {
    Map<String, byte[]> byName = new HashMap<>();
    for (ClassBytecodes type : classes) {
      byName.put(type.name().replace('.', '/'), type.bytecodes());
    }
    return byName;
  }

  @Override
  public String invoke(String className, String methodName) {
    return "";
  }

  @Override
  public String varValue(String className, String varName) throws NotImplementedException {
    throw new NotImplementedException("Values are read from their fields");
  }

  @Override
  public Object extensionCommand(String command, Object argument) throws NotImplementedException {
    throw new NotImplementedException(command);
  }

  @Override
  public void addToClasspath(String path) {}

  @Override
  public void stop() {}

  @Override
  public void close() {}
}
