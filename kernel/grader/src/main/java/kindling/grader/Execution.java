package kindling.grader;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import kindling.grader.files.Cell;
import kindling.grader.files.Notebook;
import kindling.grader.kernel.Kernel;
import kindling.grader.kernel.Launcher;
import kindling.grader.kernel.Reply;
import kindling.grader.kernel.Reply.End;
import kindling.grader.kernel.Step;

/**
 * A notebook that has run from the top, with its new outputs. A cell that did not run has the
 * outputs that it had.
 *
 * @param failures empty if all went well
 */
public record Execution(Notebook notebook, int cellsRun, List<String> failures) {
  /**
   * Runs a notebook in its folder until a cell fails: {@code Execution.of(file, installation)}. A
   * failed check is a failure too, but the cells after it run.
   */
  public static Execution of(Path file, Path installation)
      throws IOException, InterruptedException {
    Notebook notebook = Notebook.read(file);
    List<Cell> cells = notebook.cells();
    List<String> failures = new ArrayList<>();
    int count = 0;
    try (Kernel kernel = Launcher.ownKernel(installation, file)) {
      for (int i = 0; i < cells.size(); i++) {
        Cell cell = cells.get(i);
        if (!cell.isCode() || cell.source().isBlank() || cell.hasTag("skip-execution")) {
          continue;
        }
        Reply reply = kernel.run(Step.plain("In[" + ++count + "]", cell.source()));
        cell.clearOutputs();
        cell.json().addProperty("execution_count", count);
        cell.json().add("outputs", saved(reply.outputs(), count));
        String place = "Cell %d of %s".formatted(i + 1, file);
        reply.checks().stream()
            .filter(check -> check.error() != null && !cell.mayFail())
            .forEach(
                check ->
                    failures.add(
                        "%s failed its check \"%s\".\n%s"
                            .formatted(place, check.name(), check.problem())));
        if (reply.end() != End.FINISHED && !(cell.mayFail() && reply.output("error").isPresent())) {
          String console = reply.end().leavesKernel() ? "" : "\n" + kernel.console();
          failures.add(place + " failed.\n" + reply.problem() + console);
          break;
        }
      }
    }
    return new Execution(notebook, count, failures);
  }

  /** Printed text arrives in batches that depend on timing, so neighbours are joined. */
  private static JsonArray saved(List<JsonObject> outputs, int count) {
    JsonArray saved = new JsonArray();
    JsonObject last = new JsonObject();
    for (JsonObject output : outputs) {
      if (output.has("text") && output.get("name").equals(last.get("name"))) {
        last.add("text", Cell.lines(Cell.text(last.get("text")) + Cell.text(output.get("text"))));
        continue;
      }
      if (output.has("text")) {
        output.add("text", Cell.lines(Cell.text(output.get("text"))));
      }
      if (output.get("data") instanceof JsonObject data) {
        for (Map.Entry<String, JsonElement> form : data.entrySet()) {
          if (form.getKey().matches("text/.*|image/svg\\+xml")) {
            form.setValue(Cell.lines(Cell.text(form.getValue())));
          }
        }
        output.remove("transient");
        output.asMap().putIfAbsent("metadata", new JsonObject());
      }
      if (output.has("execution_count")) {
        output.addProperty("execution_count", count);
      }
      saved.add(output);
      last = output;
    }
    return saved;
  }
}
