package kindling.grader.marking;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kindling.grader.kernel.Reply;
import kindling.repl.Reference;
import org.apache.commons.io.IOUtils;

/**
 * What a student's code may use without a person looking at it: the names in allowed.txt, and
 * whatever the master uses. Anything else could reach the kernel's own state.
 */
public record AllowList(Pattern ordinary, Set<String> masters) {
  private static final int LINES_QUOTED = 10;

  /** The list for the master that gave these replies: {@code AllowList.of(replies)}. */
  public static AllowList of(List<Reply> replies) throws IOException {
    String names =
        IOUtils.resourceToString("/kindling/grader/marking/allowed.txt", UTF_8)
            .lines()
            .filter(line -> !line.isBlank() && !line.startsWith("//"))
            .map(line -> line.contains("#") ? line : "(" + line + ")#.*")
            .collect(joining("|"));
    return new AllowList(
        Pattern.compile(names, Pattern.DOTALL),
        references(replies).map(Reference::name).collect(toSet()));
  }

  private static Stream<Reference> references(List<Reply> replies) {
    return replies.stream().flatMap(reply -> reply.references().stream());
  }

  /** Whether a use needs no review: {@code list.allows("java.lang.Math#abs")}. */
  public boolean allows(String name) {
    return masters.contains(name) || (!name.startsWith("%") && ordinary.matcher(name).matches());
  }

  /** A reason to hold the work for each of the student's lines that leaves the list. */
  List<String> holds(List<Reply> replies) {
    Map<List<String>, Set<String>> byLine =
        references(replies)
            .filter(use -> !use.given() && !allows(use.name()))
            .collect(
                groupingBy(
                    use ->
                        List.of(
                            use.cell().replaceFirst("^your ", "The student's "),
                            "" + use.line(),
                            use.text()),
                    LinkedHashMap::new,
                    mapping(AllowList::written, toCollection(LinkedHashSet::new))));
    return byLine.entrySet().stream()
        .limit(LINES_QUOTED)
        .map(
            line ->
                Reply.plain(
                    "%s, line %s, uses %s, which ordinary answers do not: %s"
                        .formatted(
                            line.getKey().get(0),
                            line.getKey().get(1),
                            String.join(" and ", line.getValue()),
                            line.getKey().get(2))))
        .toList();
  }

  private static String written(Reference use) {
    return use.name().startsWith("%")
        ? "%classpath"
        : use.name().replaceFirst("#(class|<init>)$", "").replace('#', '.');
  }
}
