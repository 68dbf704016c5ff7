package kindling.jupyter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.spencerpark.jupyter.kernel.KernelConnectionProperties;
import java.io.IOException;
import java.util.UUID;
import kindling.jupyter.protocol.CellFailure;
import kindling.jupyter.protocol.Interpreter;
import org.apache.commons.io.IOUtils;

/**
 * A short notebook that the installer runs with no front end. It proves that the kernel works, and
 * the JVM archives the classes that it loads, which halves later start-ups. It must not draw a
 * stage graph: the layout library's jars are signed, and JDK 17 crashes on archiving their lambdas.
 */
final class Training {
  static final String OPTION = "--train";

  private Training() {}

  /** Free ports, with a key that nobody knows. */
  static KernelConnectionProperties connection() {
    String key = UUID.randomUUID().toString();
    return new KernelConnectionProperties("127.0.0.1", 0, 0, 0, 0, 0, "tcp", "hmac-sha256", key);
  }

  static void run(Interpreter interpreter) throws IOException, CellFailure {
    String cells = IOUtils.resourceToString("/kindling/jupyter/training.jsh", UTF_8);
    for (String cell : cells.split("\n\n", -1)) {
      interpreter.execute("training", cell);
    }
    interpreter.complete("spark.ra", "spark.ra".length());
  }
}
