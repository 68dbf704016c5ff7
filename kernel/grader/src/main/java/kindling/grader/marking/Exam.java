package kindling.grader.marking;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import kindling.grader.files.Cell.Role;
import kindling.grader.files.Text;
import kindling.grader.kernel.Launcher;
import kindling.grader.kernel.Reply;
import kindling.grader.kernel.Reply.Check;
import kindling.grader.kernel.Reply.End;
import kindling.grader.kernel.Step;
import kindling.grader.marking.Script.Item;
import kindling.grader.master.Master;
import kindling.grader.master.Master.Part;
import kindling.grader.master.StudentCopy;
import kindling.repl.Declaration;
import kindling.repl.Declaration.Kind;
import org.jspecify.annotations.Nullable;

/** A master that is ready to mark submissions. */
public final class Exam {
  private final StudentCopy copy;
  private final @Nullable Map<Integer, List<Check>> checks;

  /** Tells the names, each after its kind, that a student's cell must not supply to a test. */
  private final Predicate<String> isReserved;

  private Exam(
      StudentCopy copy, @Nullable Map<Integer, List<Check>> checks, Predicate<String> isReserved) {
    this.copy = copy;
    this.checks = checks;
    this.isReserved = isReserved;
  }

  /** Runs the master, and fails unless it earns full marks: {@code Exam.of(master, launcher)}. */
  public static Exam of(Master master, Launcher launcher) throws IOException, InterruptedException {
    List<Step> steps =
        master.code().stream()
            .map(part -> new Step(name(part), part.cell().source(), null))
            .toList();
    return of(master, launcher.run(steps));
  }

  /** {@code replies} has one for each code cell. */
  static Exam of(Master master, List<Reply> replies) throws IOException {
    Map<Integer, List<Check>> checks = new HashMap<>();
    Map<Integer, List<Declaration>> declared = new HashMap<>();
    Set<String> students = new HashSet<>();
    int next = 0;
    for (Part part : master.code()) {
      Reply reply = replies.get(next++);
      String problem = problem(part, reply);
      if (problem != null) {
        throw new IOException(
            "%s does not earn full marks: %s %s".formatted(master.file(), part.name(), problem));
      }
      checks.put(part.index(), reply.checks());
      declared.put(part.index(), reply.declared());
      reply.declared().stream()
          .filter(name -> !part.isLocked() || name.kind() == Kind.VARIABLE)
          .forEach(name -> students.add(name.kind() + " " + name.name()));
    }
    return new Exam(StudentCopy.of(master, declared), checks, name -> !students.contains(name));
  }

  /**
   * Takes the visible tests from a student copy, with nothing run: {@code Exam.visible(released)}.
   */
  public static Exam visible(Master released) {
    StudentCopy copy = new StudentCopy(released, released.notebook().cells());
    return new Exam(
        copy,
        null,
        name -> name.matches("METHOD (assert\\w*|check|fail)|\\w+ (Assertions|Checks)"));
  }

  private static @Nullable String problem(Part part, Reply reply) {
    boolean isTest = part.role() == Role.TEST;
    if (reply.end() != End.FINISHED) {
      return !isTest && reply.end() == End.THREW && part.cell().mayFail()
          ? null
          : "did not finish.\n" + reply.problem();
    }
    if (!isTest) {
      return null;
    }
    if (reply.checks().isEmpty()) {
      return reply.output("execute_result").isPresent()
          ? "ends in a value, which nbgrader would read as points. End it with a semicolon."
          : null;
    }
    Set<String> names = new HashSet<>();
    for (Check check : reply.checks()) {
      if (check.error() != null) {
        return "fails its check \"%s\".\n%s: %s"
            .formatted(check.name(), check.error(), check.message());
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

  /** The slash keeps a file that a student loads from passing for one of these cells. */
  private static String name(Part part) {
    return "master/" + part.name();
  }

  /** The notebook that students get: {@code exam.copy().notebook()}. */
  public StudentCopy copy() {
    return copy;
  }

  /** What a script sends to the kernel: {@code launcher.run(exam.steps(script))}. */
  public List<Step> steps(Script script) {
    List<Step> steps = new ArrayList<>();
    for (Item item : code(script)) {
      Part part = item.part();
      steps.add(
          part == null || item.attempted()
              ? new Step("your cell " + item.number(), item.source(), null)
              : new Step(
                  name(part), item.source(), part.isLocked() ? reserved(item.source()) : null));
    }
    return steps;
  }

  private static List<Item> code(Script script) {
    return script.items().stream().filter(Item::isCode).toList();
  }

  private SortedSet<String> reserved(String code) {
    SortedSet<String> reserved = new TreeSet<>();
    for (String word : StudentCopy.words(code)) {
      for (Kind kind : Kind.values()) {
        reserved.add(kind + " " + word);
      }
    }
    reserved.removeIf(isReserved.negate());
    return reserved;
  }

  /** Marks a script by the replies to its steps: {@code exam.mark(script, launcher.run(steps))}. */
  public Marks mark(Script script, List<Reply> replies) {
    List<Item> items = code(script);
    List<Step> steps = steps(script);
    Marker marker = new Marker(checks);
    for (int i = 0; i < items.size(); i++) {
      marker.read(items.get(i), steps.get(i).name(), replies.get(i));
    }
    return marker.marks();
  }
}
