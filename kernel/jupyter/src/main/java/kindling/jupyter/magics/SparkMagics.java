package kindling.jupyter.magics;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import kindling.jupyter.display.Grid;
import kindling.jupyter.display.Values;
import kindling.jupyter.errors.UserError;
import kindling.jupyter.spark.SparkService;
import kindling.repl.Result;
import kindling.repl.Source;
import org.apache.spark.sql.SparkSession;

/** {@code %spark} and {@code %ui}. */
final class SparkMagics {
  private final Shell shell;
  private final SparkService spark;

  SparkMagics(Shell shell, SparkService spark) {
    this.shell = shell;
    this.spark = spark;
  }

  Result configure(Source arguments, Source body) throws ExecutionException {
    List<String> words = new ArrayList<>(Magic.words(arguments));
    boolean restart = words.remove("restart");
    Map<String, String> settings = new TreeMap<>();
    for (String word : words) {
      String[] setting = word.replaceFirst("^master=", "spark.master=").split("=", 2);
      if (setting.length < 2 || !setting[0].startsWith("spark.")) {
        throw new UserError(
            "\"%s\" is not a setting. Write %%spark master=local[2] or %%spark spark.sql.shuffle.partitions=8."
                .formatted(word));
      }
      if (setting[0].equals("spark.driver.memory")) {
        throw new UserError(
            "The kernel is the driver, and its memory is fixed when it starts. Set KINDLING_MEMORY.");
      }
      settings.put(setting[0], setting[1]);
    }
    return shell.call(
        () -> {
          if (restart || !settings.isEmpty()) {
            spark.configure(settings, restart);
          }
          return new Result(describe(shell.spark()).display());
        });
  }

  private Grid describe(SparkSession session) throws IOException {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Spark", session.version()));
    rows.add(List.of("master", session.sparkContext().master()));
    rows.add(List.of("kernel memory", "%,d MB".formatted(Runtime.getRuntime().maxMemory() >> 20)));
    Map<String, String> settings = spark.settings();
    settings.remove("spark.master");
    settings.put(
        "spark.sql.shuffle.partitions", session.conf().get("spark.sql.shuffle.partitions"));
    settings.forEach(
        (key, value) -> {
          // Outputs are saved with the notebook.
          boolean secret = (key + value).matches("(?is).*(secret|password|token|key|://[^/]*@).*");
          rows.add(List.of(key, secret ? "(hidden)" : session.conf().get(key, value)));
        });
    return Grid.of(List.of("setting", "value"), rows);
  }

  @SuppressWarnings("OrphanedFormatString") // It is the name of a magic.
  Result ui(Source arguments, Source body) throws ExecutionException {
    return shell.call(
        () -> {
          shell.spark();
          String link = spark.uiLink();
          if (link == null) {
            throw new UserError(
                "The Spark UI is off. Turn it on with %spark spark.ui.enabled=true");
          }
          return new Result(Values.link("Spark UI", link));
        });
  }
}
