package kindling.grader.marking;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import kindling.grader.files.Cell.Role;
import kindling.grader.files.Text;
import kindling.grader.kernel.Launcher;
import kindling.grader.kernel.Reply;
import kindling.grader.kernel.Reply.Check;
import kindling.grader.kernel.Reply.End;
import kindling.grader.kernel.Step;
import kindling.grader.master.Master;
import kindling.grader.master.Master.Part;
import kindling.grader.master.StudentCopy;
import kindling.repl.Declaration;
import kindling.repl.Declaration.Kind;
import kindling.repl.Givens.Asked;
import kindling.repl.Givens.Effects;
import kindling.repl.JavaText;
import kindling.repl.Reference;
import org.jspecify.annotations.Nullable;

/** A master that has run and earned full marks, and what that run showed of it. */
public final class Exam {
  private final Master master;
  private final Map<Integer, Reply> replies = new HashMap<>();
  private final AllowList allowList;
  private final StudentCopy copy;

  /** Runs the master, and fails unless it earns full marks: {@code Exam.of(master, launcher)}. */
  public static Exam of(Master master, Launcher launcher) throws IOException, InterruptedException {
    List<Step> steps =
        master.code().stream()
            .map(part -> new Step(name(part), part.cell().source(), !part.isAnswer(), null, false))
            .toList();
    return new Exam(master, launcher.run(steps));
  }

  /** {@code run} has a reply for each code cell. */
  Exam(Master master, List<Reply> run) throws IOException {
    this.master = master;
    for (Part part : master.code()) {
      Reply reply = run.get(replies.size());
      String problem = problem(part, reply);
      if (problem != null) {
        throw new IOException(
            "%s does not earn full marks: %s %s".formatted(master.file(), part.name(), problem));
      }
      replies.put(part.index(), reply);
    }
    allowList = AllowList.of(run);
    copy = StudentCopy.of(master, needed(master, replies));
  }

  private static @Nullable String problem(Part part, Reply reply) {
    boolean isTest = part.role() == Role.TEST;
    if (reply.end() != End.FINISHED) {
      return !isTest && reply.end() == End.THREW && part.cell().mayFail()
          ? null
          : "did not finish.\n" + Surroundings.explained(reply.problem());
    }
    if (!isTest) {
      return null;
    }
    if (reply.checks().isEmpty()) {
      return reply.output("execute_result").isEmpty()
          ? null
          : JavaText.names(part.cell().source()).contains("check")
              ? "calls check by way of an answer's code. Call it in the test itself."
              : "ends in a value, which nbgrader would read as points. End it with a semicolon.";
    }
    Set<String> names = new HashSet<>();
    for (Check check : reply.checks()) {
      if (check.error() != null) {
        return "fails its check \"%s\".\n%s".formatted(check.name(), check.problem());
      }
      if (!names.add(check.name())) {
        return "has two checks named \"%s\".".formatted(check.name());
      }
    }
    String sum = Text.points(reply.checks().stream().mapToDouble(Check::points).sum());
    String points = Text.points(part.cell().points());
    return sum.equals(points)
        ? null
        : "has %s points, but its checks add up to %s.".formatted(points, sum);
  }

  /** What each answer declares that the compiled code outside the solutions uses. */
  private static Map<Integer, List<Declaration>> needed(
      Master master, Map<Integer, Reply> replies) {
    Map<String, Set<String>> visible = new HashMap<>();
    master.code().stream()
        .filter(part -> part.isAnswer() && part.regions().all().size() > 1)
        .forEach(part -> visible.put(name(part), JavaText.names(part.regions().visible())));
    List<Reference> uses =
        replies.values().stream().flatMap(reply -> reply.references().stream()).toList();
    Map<Integer, List<Declaration>> needed = new HashMap<>();
    for (Part part : master.code()) {
      Predicate<Declaration> isUsed =
          declared ->
              uses.stream()
                  .filter(use -> use.name().equals(Reference.nameOf(name(part), declared.name())))
                  .anyMatch(
                      use ->
                          use.given()
                              || visible
                                  .getOrDefault(use.cell(), Set.of())
                                  .contains(declared.name()));
      needed.put(
          part.index(),
          Objects.requireNonNull(replies.get(part.index())).effects().declared().stream()
              .filter(isUsed)
              .toList());
    }
    return needed;
  }

  static String name(Part part) {
    return "master/" + part.name();
  }

  /** The notebook that students get: {@code exam.copy().notebook()}. */
  public StudentCopy copy() {
    return copy;
  }

  /** A test's named checks: {@code exam.checks(part).size()}. */
  public List<Check> checks(Part test) {
    return Objects.requireNonNull(replies.get(test.index())).checks();
  }

  Map<Integer, List<Check>> checks() {
    Map<Integer, List<Check>> checks = new HashMap<>();
    replies.forEach((index, reply) -> checks.put(index, reply.checks()));
    return checks;
  }

  Effects effects(Part part) {
    Reply reply = replies.get(part.index());
    return reply == null ? Reply.NO_EFFECTS : reply.effects();
  }

  /** What the master's cells declare. */
  List<Declaration> declared() {
    return master.code().stream().flatMap(part -> effects(part).declared().stream()).toList();
  }

  AllowList allowList() {
    return allowList;
  }

  Decoys decoys() {
    return new Decoys(declared().stream().map(Declaration::name).collect(toSet()));
  }

  /**
   * What a student supplies to the cell at an index: what the master declares or changes above it,
   * in the cells that are the student's.
   */
  Asked askedAt(int index, Predicate<Part> isStudents) {
    Set<String> names = new HashSet<>();
    List<String> imports = new ArrayList<>();
    for (Part part : master.parts().subList(0, index)) {
      Effects effects = effects(part);
      List<String> keys = effects.declared().stream().map(Declaration::key).toList();
      if (isStudents.test(part)) {
        names.addAll(keys);
        effects.changed().forEach(name -> names.add(Kind.VARIABLE.key(name)));
        effects.declared().stream()
            .filter(d -> d.kind() == Kind.IMPORT)
            .forEach(d -> imports.add(d.source()));
      } else {
        // A given method may be only an overload of the student's.
        keys.stream().filter(key -> !key.startsWith(Kind.METHOD.key(""))).forEach(names::remove);
      }
    }
    return new Asked(names, imports);
  }
}
