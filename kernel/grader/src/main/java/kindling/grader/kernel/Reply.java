package kindling.grader.kernel;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Optional;
import kindling.grader.files.Cell;
import kindling.repl.Declaration;
import org.jspecify.annotations.Nullable;

/**
 * What came of running a cell.
 *
 * @param outputs in the notebook format
 * @param dropped the student's declarations that were in a test's way
 */
public record Reply(
    End end,
    List<JsonObject> outputs,
    List<Check> checks,
    List<Declaration> declared,
    List<Declaration> dropped) {
  /** How a cell ended. */
  public enum End {
    FINISHED,
    THREW,
    TIMED_OUT,
    OUT_OF_MEMORY,
    DIED,
    /** By a signal, which may have come from outside. */
    KILLED;

    /** Whether the kernel can go on: {@code reply.end().leavesKernel()}. */
    public boolean leavesKernel() {
      return this == FINISHED || this == THREW;
    }
  }

  /**
   * A named check that finished.
   *
   * @param error the name of what it threw; null if it passed
   */
  public record Check(String name, double points, @Nullable String error, String message) {}

  /** A cell that the kernel did not outlive: {@code Reply.lost(End.TIMED_OUT, List.of())}. */
  public static Reply lost(End end, List<JsonObject> outputs) {
    return new Reply(end, outputs, List.of(), List.of(), List.of());
  }

  /**
   * The cell's output of a type that it has at most once: {@code reply.output("execute_result")}.
   */
  public Optional<JsonObject> output(String type) {
    return outputs.stream()
        .filter(output -> Cell.text(output.get("output_type")).equals(type))
        .findFirst();
  }

  /** The name of what the cell threw, or "": {@code reply.error()}. */
  public String error() {
    return output("error").map(error -> Cell.text(error.get("ename"))).orElse("");
  }

  /** The parts of the error's report, without colours: {@code reply.traceback()}. */
  public List<String> traceback() {
    return output("error").map(error -> error.get("traceback")).orElse(null)
            instanceof JsonArray lines
        ? lines.asList().stream().map(line -> plain(Cell.text(line))).toList()
        : List.of();
  }

  /** Text without colours or other control characters: {@code Reply.plain(line)}. */
  public static String plain(String text) {
    return text.replaceAll("\u001b\\[[\\d;]*m|[\\p{Cc}&&[^\n\t]]", "");
  }

  /** Why the cell did not finish, or "": {@code reply.problem()}. */
  public String problem() {
    return switch (end) {
      case FINISHED -> "";
      case THREW -> String.join("\n", traceback());
      case TIMED_OUT -> "It ran out of time.";
      case OUT_OF_MEMORY -> "It ran out of memory, room for files, or threads.";
      case DIED, KILLED -> "It ended the kernel.";
    };
  }
}
