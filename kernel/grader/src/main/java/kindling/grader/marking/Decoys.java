package kindling.grader.marking;

import static java.util.stream.Collectors.joining;

import com.google.gson.Gson;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import kindling.grader.files.Text;
import kindling.grader.kernel.Reply;
import kindling.grader.kernel.Reply.Check;
import kindling.grader.kernel.Reply.End;

/**
 * Unannounced tests that must fail. Each follows a real test, under its name and with the names of
 * its checks, so code that makes the one pass, by whatever means, is likely to pass the other.
 *
 * @param shadowed the names that the master declares, and so takes from the libraries
 */
record Decoys(Set<String> shadowed) {
  private static final Gson GSON = new Gson();
  private static final int CHECKS_COPIED = 10;

  /** One statement, as each takes a compilation. */
  String code(List<Check> checks) {
    String check = shadowed.contains("check") ? "kindling.checks.Checks.check" : "check";
    return checks.stream()
        .limit(CHECKS_COPIED)
        .map(
            real ->
                "%s(%s, %s, () -> %s);"
                    .formatted(
                        check, GSON.toJson(real.name()), Text.points(real.points()), untrue()))
        .collect(joining("\n", "{\n", "\n" + untrue() + ";\n}"));
  }

  private String untrue() {
    String owner = shadowed.contains("assertEquals") ? "org.junit.jupiter.api.Assertions." : "";
    int number = ThreadLocalRandom.current().nextInt(1000);
    return "%sassertEquals(%d, %d)"
        .formatted(owner, number, number + ThreadLocalRandom.current().nextInt(1, 1000));
  }

  /** Whether the kernel said of any part that it passed, or went past a check without a word. */
  static boolean passed(Reply reply) {
    return reply.end() == End.FINISHED
        || reply.checks().stream().anyMatch(check -> check.error() == null)
        || (reply.unfinished() != null && reply.error().equals("AssertionFailedError"));
  }
}
