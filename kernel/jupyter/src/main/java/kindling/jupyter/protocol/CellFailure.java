package kindling.jupyter.protocol;

import java.util.List;
import java.util.Map;

/** A cell failed, and this is the report for the user. */
public final class CellFailure extends Exception {
  private static final long serialVersionUID = 1;

  private final String name;
  private final String value;
  private final List<String> traceback;

  /** Front ends show the traceback alone, so it repeats the name and the value. */
  public CellFailure(String name, String value, List<String> traceback) {
    super(name + ": " + value, null, false, false);
    this.name = name;
    this.value = value;
    this.traceback = List.copyOf(traceback);
  }

  /** The kind of error. */
  public String name() {
    return name;
  }

  /** Its message. */
  public String value() {
    return value;
  }

  /** The parts of the report, with colours. */
  public List<String> traceback() {
    return traceback;
  }

  /** The report as Jupyter's protocol has it. */
  public Map<String, Object> content() {
    return Map.of("ename", name, "evalue", value, "traceback", traceback);
  }
}
