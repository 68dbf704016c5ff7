package kindling.repl;

import java.util.Set;

/** What the REPL asks of the program around it. */
public interface Host {
  /** Called on the cell's thread before a statement runs, with the classes that its code names. */
  void beforeStatement(Set<String> classNames) throws Exception;

  /** Cancels what an interrupted cell waits for. It is called again until the cell stops. */
  void cancelWork();

  /** Tells the user something that is not an error. */
  void note(String line);

  /** Whether a value is plain data, such as a table, and so cannot hold a function. */
  boolean isData(Object value);

  /** A serialisable stand-in for a value that needs one, else the value. */
  Object portable(Object value);
}
