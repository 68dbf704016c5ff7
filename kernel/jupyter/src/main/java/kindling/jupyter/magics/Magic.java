package kindling.jupyter.magics;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;
import kindling.jupyter.errors.UserError;
import kindling.repl.CompileError;
import kindling.repl.JavaText;
import kindling.repl.Result;
import kindling.repl.Source;
import org.jspecify.annotations.Nullable;

/**
 * One magic.
 *
 * @param usage how it is written, starting with its name: one per cent sign for a line, two for a
 *     whole cell
 */
record Magic(String usage, String summary, Action action) {
  private static final Pattern WORD = Pattern.compile("([^\\s\"'=]*=)?([\"'])(.*?)\\2(?!\\S)|\\S+");

  /** Runs a magic. The body of a line magic is the same as its arguments. */
  interface Action {
    @Nullable Result run(Source arguments, Source body) throws CompileError, ExecutionException;
  }

  String name() {
    return usage.split(" ", 2)[0];
  }

  /** Refuses a use in which some of the user's text would be passed over. */
  void checkUse(Piece use) {
    if (name().startsWith("%%") && !use.headsCell()) {
      throw new UserError(name() + " applies to a whole cell, so it must come first in it.");
    }
    String arguments = use.arguments().text().strip();
    if (usage.equals(name()) && !JavaText.mask(arguments).matches("[\\s;]*")) {
      throw new UserError(
          "%s takes nothing on its own line. Delete \"%s\", or move it to the next line."
              .formatted(name(), arguments));
    }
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

  /**
   * Splits arguments at spaces, up to a comment. Quotation marks may enclose a word, or the value
   * in KEY=VALUE. Backslashes are ordinary characters.
   */
  static List<String> words(Source arguments) {
    return WORD.matcher(arguments.text())
        .results()
        .takeWhile(word -> !word.group().startsWith("//"))
        .map(
            word ->
                word.group(2) == null
                    ? word.group()
                    : Objects.toString(word.group(1), "") + word.group(3))
        .toList();
  }
}
