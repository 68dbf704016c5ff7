package kindling.grader.marking;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kindling.grader.kernel.Reply;
import kindling.grader.kernel.Reply.Check;
import kindling.grader.marking.Script.Author;
import kindling.grader.marking.Script.Item;
import org.apache.commons.lang3.StringUtils;

/**
 * Failures that come from where a notebook is graded, and may not happen on its author's machine.
 */
enum Surroundings {
  FILE(
      "NoSuchFileException|FileNotFoundException|PATH_NOT_FOUND|Input path does not exist|There is no /|No FileSystem for scheme",
      "In grading, the only files are those in the exercise's data folder, at the path data/."),
  WRITING(
      "Read-only file system|AccessDeniedException|Mkdirs failed|Unable to clear output",
      "In grading, files can be written in the notebook's folder, but not in data/ or elsewhere."),
  NETWORK(
      "UnknownHostException|ConnectException|Network is unreachable|UnresolvedAddress",
      "In grading, there is no network.");

  private static final int DETAIL_LIMIT = 3000;
  private static final int QUOTE_LIMIT = 200;
  private static final Pattern ABSOLUTE_PATH =
      Pattern.compile("\"(file:/|~/|[A-Za-z]:[/\\\\]|/(?!tmp/)\\w[\\w .-]*/\\w)");

  private final Pattern sign;
  private final String cause;

  Surroundings(String sign, String cause) {
    this.sign = Pattern.compile(sign);
    this.cause = cause;
  }

  private static Optional<Surroundings> in(String report) {
    return Stream.of(values()).filter(kind -> kind.sign.matcher(report).find()).findFirst();
  }

  /** An error's report at a length that fits a page, with the cause if it is one of these. */
  static String explained(String report) {
    return StringUtils.abbreviate(report.strip(), DETAIL_LIMIT)
        + in(report).map(kind -> "\n" + kind.cause).orElse("");
  }

  /** A flag for the first failure of each kind, in a run that lost marks. */
  static List<String> flags(Script script, List<Reply> replies) {
    List<String> reports =
        replies.stream()
            .flatMap(
                reply ->
                    Stream.concat(
                        Stream.of(reply.problem()), reply.checks().stream().map(Check::problem)))
            .toList();
    return Stream.of(values())
        .flatMap(
            kind ->
                reports.stream()
                    .filter(report -> kind.sign.matcher(report).find())
                    .map(report -> "It met \"%s\".".formatted(quoted(report)))
                    .findFirst()
                    .or(() -> kind == FILE ? absolutePath(script) : Optional.empty())
                    .map(
                        what ->
                            "The notebook may need its author's machine. "
                                + what
                                + " "
                                + kind.cause)
                    .stream())
        .toList();
  }

  /** Code that catches the error, or first asks whether the file is there, shows no other sign. */
  private static Optional<String> absolutePath(Script script) {
    for (Item item : script.items()) {
      for (String line : item.source().lines().map(String::strip).toList()) {
        if (item.author() == Author.STUDENT
            && !line.startsWith("//")
            && ABSOLUTE_PATH.matcher(line).find()) {
          return Optional.of(
              "Its cell %d has an absolute path: %s".formatted(item.number(), quoted(line)));
        }
      }
    }
    return Optional.empty();
  }

  private static String quoted(String text) {
    return StringUtils.abbreviate(text.lines().findFirst().orElse(""), QUOTE_LIMIT);
  }
}
