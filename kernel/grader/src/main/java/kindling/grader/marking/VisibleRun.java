package kindling.grader.marking;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import kindling.grader.kernel.Launcher;
import kindling.grader.kernel.Reply;
import kindling.grader.kernel.Step;
import kindling.grader.marking.Script.Author;
import kindling.repl.Declaration.Kind;
import kindling.repl.Givens.Asked;
import kindling.repl.JavaText;
import org.jspecify.annotations.Nullable;

/**
 * One script, run with only the lines that the student has.
 *
 * @param replies one for each of the script's items
 */
public record VisibleRun(List<Reply> replies, Marks marks) {
  private static final String ASSERTIONS = "assert\\w*|check|fail|Assertions|Checks";

  /**
   * Runs it in a fresh kernel: {@code VisibleRun.of(script, null, launcher)}.
   *
   * @param asked null for what Run All gives
   */
  public static VisibleRun of(Script script, @Nullable Asked asked, Launcher launcher)
      throws IOException, InterruptedException {
    List<Reply> replies =
        launcher.run(
            script.items().stream()
                .map(
                    item ->
                        new Step(
                            item.name(),
                            item.released(),
                            item.author() == Author.INSTRUCTOR,
                            asked,
                            false))
                .toList());
    Marker marker = new Marker(null);
    for (int i = 0; i < replies.size(); i++) {
      marker.read(script.items().get(i), replies.get(i));
    }
    return new VisibleRun(replies, marker.marks());
  }

  /**
   * With no master to say what was asked for, tests may take any name but an assertion's from the
   * student: {@code VisibleRun.of(script, VisibleRun.allButAssertions(script), launcher)}.
   */
  public static Asked allButAssertions(Script script) {
    Set<String> names =
        script.items().stream()
            .flatMap(item -> JavaText.names(item.released()).stream())
            .filter(name -> !name.matches(ASSERTIONS))
            .flatMap(name -> Stream.of(Kind.values()).map(kind -> kind.key(name)))
            .collect(toSet());
    return new Asked(names, null);
  }
}
