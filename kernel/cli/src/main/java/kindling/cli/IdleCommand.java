package kindling.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import kindling.jupyter.ReleaseLock;
import picocli.CommandLine.Command;

/** Tells {@code install.sh --uninstall} whether anything runs from any release. */
@Command(name = "idle", hidden = true)
final class IdleCommand implements Callable<Integer> {
  private static final int IN_USE = 3;

  @Override
  public Integer call() throws IOException {
    ReleaseLock.letGo();
    for (Path release : Installation.running().releases()) {
      if (ReleaseLock.isHeld(release)) {
        return IN_USE;
      }
    }
    return 0;
  }
}
