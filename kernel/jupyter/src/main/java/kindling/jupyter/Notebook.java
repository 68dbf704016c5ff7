package kindling.jupyter;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import kindling.jupyter.display.Values;
import kindling.jupyter.errors.UserError;
import kindling.jupyter.plots.Plot;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/** The names that the kernel gives every notebook. */
@SuppressWarnings({"NullAway.Init", "NonFinalStaticField"}) // Set before a cell can read them.
public final class Notebook {
  /** The session: {@code spark.range(3).count()}. */
  public static SparkSession spark;

  /** The entry to RDDs: {@code sc.parallelize(List.of(1, 2, 3))}. */
  public static JavaSparkContext sc;

  private static Consumer<DisplayData> screen;

  private Notebook() {}

  static void showOn(Consumer<DisplayData> output) {
    screen = output;
  }

  /** Shows a Dataset, table, image or other value, anywhere in a cell: {@code display(df)}. */
  public static void display(@Nullable Object value) {
    if (TaskContext.get() != null) {
      throw new UserError(
          "display works in the notebook, not in a task. Return the value and display it.");
    }
    screen.accept(Values.render(value));
  }

  /** Starts a chart of a Dataset of any size: {@code plot(trips).hist("fare")}. */
  public static Plot plot(Dataset<?> data) {
    return Plot.of(data);
  }

  /** Starts a chart of a frame: {@code plot(f).line("day", "free_gb")}. */
  public static Plot plot(Table table) {
    return Plot.of(table);
  }

  /** HTML to show as it is: {@code display(html("<b>done</b>"))}. */
  public static DisplayData html(String html) {
    return Values.both(html, html);
  }

  /** Markdown to show: {@code display(markdown("**done**"))}. */
  public static DisplayData markdown(String markdown) {
    DisplayData data = new DisplayData(markdown);
    data.putMarkdown(markdown);
    return data;
  }

  /** A PNG, JPEG, GIF or SVG file to show: {@code display(image("plan.png"))}. */
  public static DisplayData image(String file) throws IOException {
    return Values.image(Path.of(file));
  }
}
