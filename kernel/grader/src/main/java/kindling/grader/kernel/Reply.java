package kindling.grader.kernel;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Optional;
import kindling.grader.files.Cell;
import kindling.repl.Givens.Effects;
import kindling.repl.Reference;
import org.jspecify.annotations.Nullable;

/**
 * What came of running a cell.
 *
 * @param outputs in the notebook format
 * @param checks those of the instructor's that finished
 * @param unfinished the name of a check that was under way when the cell ended
 * @param references what the code that was compiled for the cell uses
 */
public record Reply(
    End end,
    List<JsonObject> outputs,
    List<Check> checks,
    @Nullable String unfinished,
    Effects effects,
    List<Reference> references) {
  /** The effects of a cell that the kernel did not outlive. */
  public static final Effects NO_EFFECTS = new Effects(List.of(), List.of(), List.of());

  /** How a cell ended. */
  public enum End {
    FINISHED,
    THREW,
    TIMED_OUT,
    OUT_OF_MEMORY,
    DIED,
    /** By a signal, which may have come from outside. */
    KILLED,
    /** The time for the whole notebook was up. */
    NOT_RUN;

    /** Whether the kernel can go on: {@code reply.end().leavesKernel()}. */
    public boolean leavesKernel() {
      return this == FINISHED || this == THREW;
    }
  }

  /**
   * A named check that finished.
   *
   * @param line the last of its cell's lines that led to it
   * @param error the name of what it threw; null if it passed
   * @param traceback the parts of its report
   */
  public record Check(
      String name, double points, int line, @Nullable String error, List<String> traceback) {
    /** Why it failed, or "": {@code check.problem()}. */
    public String problem() {
      return plain(String.join("\n", traceback));
    }
  }

  /** A cell of which nothing more is known: {@code Reply.of(End.NOT_RUN)}. */
  public static Reply of(End end) {
    return new Reply(end, List.of(), List.of(), null, NO_EFFECTS, List.of());
  }

  Reply endedAs(End other) {
    return new Reply(other, outputs, checks, unfinished, effects, references);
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
      case NOT_RUN -> "It did not run, as the time for the whole notebook was up.";
    };
  }
}
