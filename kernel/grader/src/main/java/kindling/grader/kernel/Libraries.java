package kindling.grader.kernel;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kindling.grader.files.Cell;
import kindling.grader.kernel.Reply.End;

/** The jars that a master's {@code %maven} lines name, fetched once for kernels with no network. */
record Libraries(Set<String> coordinates, Path folder) {
  private static final Pattern MAVEN =
      Pattern.compile("(?m)^[ \\t]*%maven[ \\t]+([^\\n]*?)[ \\t]*(//.*)?$");

  /** {@code %spark} can name the repositories. */
  private static final Pattern SET_UP =
      Pattern.compile("(?m)^[ \\t]*%(maven[ \\t]|spark[ \\t].*spark\\.jars\\.).*");

  /**
   * Runs those lines alone, in a kernel that is not confined, and copies the jars to the folder.
   */
  static Libraries fetch(Path release, Path master, String code, Path folder)
      throws IOException, InterruptedException {
    Set<String> coordinates = new HashSet<>();
    MAVEN.matcher(code).results().forEach(line -> coordinates.addAll(named(line)));
    if (!coordinates.isEmpty()) {
      List<String> lines = SET_UP.matcher(code).results().map(MatchResult::group).toList();
      Reply reply;
      try (Kernel kernel = Launcher.ownKernel(release, master)) {
        reply = kernel.run(Step.plain("libraries", String.join("\n", lines) + "\n%classpath"));
      }
      if (reply.end() != End.FINISHED) {
        throw new IOException("The master's libraries could not be fetched.\n" + reply.problem());
      }
      String jars =
          Cell.text(
              reply
                  .output("execute_result")
                  .orElseThrow()
                  .getAsJsonObject("data")
                  .get("text/plain"));
      Files.createDirectories(folder);
      for (Path jar : jars.lines().map(Path::of).toList()) {
        Files.copy(jar, folder.resolve(jar.getFileName()));
      }
    }
    return new Libraries(coordinates, folder);
  }

  private static List<String> named(MatchResult line) {
    return Arrays.asList(line.group(1).replaceAll("[\"']", "").split("\\s+"));
  }

  /** The libraries that the steps ask for and the master does not. */
  List<String> missing(List<Step> steps) {
    return steps.stream()
        .flatMap(step -> MAVEN.matcher(step.code()).results())
        .flatMap(line -> named(line).stream())
        .filter(name -> !coordinates.contains(name))
        .distinct()
        .toList();
  }

  /**
   * The steps with the master's libraries read from the folder, and any other left out. Code that
   * needs one of those no longer compiles, and must not take the rest of its cell with it.
   */
  List<Step> offline(List<Step> steps) {
    boolean lacksSome = !missing(steps).isEmpty();
    return steps.stream()
        .map(
            step ->
                new Step(
                    step.name(),
                    MAVEN.matcher(step.code()).replaceAll(this::local),
                    step.given(),
                    step.asked(),
                    lacksSome && !step.given()))
        .toList();
  }

  private String local(MatchResult line) {
    return named(line).stream().anyMatch(coordinates::contains)
        ? Matcher.quoteReplacement("%classpath \"" + folder.resolve("*") + "\"")
        : "";
  }
}
