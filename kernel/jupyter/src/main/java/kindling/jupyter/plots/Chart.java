package kindling.jupyter.plots;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import kindling.jupyter.display.Displayable;
import kindling.jupyter.display.Picture;
import kindling.jupyter.errors.UserError;
import kindling.jupyter.plots.Drawing.Kind;

/** A chart. It shows as a cell's result or through {@code display}, and never changes. */
public final class Chart implements Displayable {
  private final Drawing drawing;
  private final String title;
  private final String xLabel;
  private final String yLabel;
  private final boolean logY;

  Chart(Drawing drawing, String title, String xLabel, String yLabel, boolean logY) {
    this.drawing = drawing;
    this.title = title;
    this.xLabel = xLabel;
    this.yLabel = yLabel;
    this.logY = logY;
  }

  /** The chart with a title: {@code plot(f).hist("fare").title("Fares in March")}. */
  public Chart title(String text) {
    return new Chart(drawing, text, xLabel, yLabel, logY);
  }

  /** The chart with another name under its x axis: {@code chart.xLabel("Fare in dollars")}. */
  public Chart xLabel(String text) {
    return new Chart(drawing, title, text, yLabel, logY);
  }

  /** The chart with another name beside its y axis: {@code chart.yLabel("Seconds")}. */
  public Chart yLabel(String text) {
    return new Chart(drawing, title, xLabel, text, logY);
  }

  /** The chart with a logarithmic y axis: {@code plot(f).line("disks", "seconds").logY()}. */
  public Chart logY() {
    for (Drawing.Point point : drawing.points()) {
      if (point.y() <= 0 && drawing.kind() != Kind.HISTOGRAM) {
        throw new UserError(
            "A logarithmic axis needs values above zero, and %s has %s."
                .formatted(yLabel, point.y()));
      }
    }
    return new Chart(drawing, title, xLabel, yLabel, true);
  }

  /** Writes the chart as an SVG file: {@code chart.save("fares.svg")}. */
  public void save(String file) throws IOException {
    if (!file.matches("(?is).*\\.svg")) {
      throw new UserError("A chart is saved as SVG, so end its name in .svg: " + file);
    }
    Files.writeString(Path.of(file), picture().svg());
  }

  @Override
  public DisplayData display() {
    return picture().display();
  }

  private Picture picture() {
    return new Picture(drawing.svg(title, xLabel, yLabel, logY), toString(), drawing.note());
  }

  @Override
  public String toString() {
    return "%s of %s by %s%s"
        .formatted(drawing.kind().title, yLabel, xLabel, title.isEmpty() ? "" : ": " + title);
  }
}
