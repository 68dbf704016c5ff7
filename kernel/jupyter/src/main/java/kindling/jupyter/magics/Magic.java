package kindling.jupyter.magics;

import java.util.List;
import java.util.concurrent.ExecutionException;
import javax.lang.model.SourceVersion;
import kindling.jupyter.errors.UserError;
import kindling.repl.CompileError;
import kindling.repl.Result;
import kindling.repl.Source;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;
import org.jspecify.annotations.Nullable;

/**
 * One magic.
 *
 * @param usage how it is written, starting with its name: one per cent sign for a line, two for a
 *     whole cell
 */
record Magic(String usage, String summary, Action action) {
  /** Runs a magic. The body of a line magic is the same as its arguments. */
  interface Action {
    @Nullable Result run(Source arguments, Source body) throws CompileError, ExecutionException;
  }

  String name() {
    return usage.split(" ", 2)[0];
  }

  /** The name of a variable that follows a cell magic, or nothing. */
  static String variable(Source arguments, String magic) {
    String name = arguments.text().strip();
    if (!name.isEmpty() && (!SourceVersion.isName(name) || name.contains("."))) {
      throw new UserError(
          "\"%s\" is not a variable's name. The code starts on the line after %s."
              .formatted(name, magic));
    }
    return name;
  }

  /** Splits arguments at spaces outside quotation marks. Backslashes are ordinary characters. */
  static List<String> words(Source arguments) {
    StringMatcherFactory matchers = StringMatcherFactory.INSTANCE;
    return new StringTokenizer(arguments.text(), matchers.splitMatcher(), matchers.quoteMatcher())
        .getTokenList();
  }
}
