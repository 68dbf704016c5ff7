package kindling.jupyter.display;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;

/** A value that knows how a notebook should show it. */
public interface Displayable {
  /** Its HTML and its plain text. */
  DisplayData display();
}
