package kindling.grader.marking;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import kindling.grader.kernel.Launcher;
import kindling.grader.kernel.Reply;
import kindling.grader.kernel.Step;
import kindling.grader.marking.Script.Author;
import kindling.grader.marking.Script.Item;
import kindling.grader.master.Master.Part;
import kindling.repl.Declaration;
import kindling.repl.Declaration.Kind;
import kindling.repl.Givens.Asked;
import kindling.repl.JavaText;

/**
 * One script, graded with the hidden tests.
 *
 * @param replies one for each of the script's items
 * @param unexplained the tests whose failure the student could also see in their own notebook
 * @param missingLibraries those of the student's that it ran without
 */
public record Run(
    Script script,
    List<Reply> replies,
    Marks marks,
    Set<String> unexplained,
    List<String> missingLibraries) {
  private static final Pattern COMPARISON =
      Pattern.compile("\\b(?:boolean|String)\\s+(equals|toString)\\s*\\(");

  /** Runs it in a fresh kernel: {@code Run.of(exam, Script.asWritten(work), launcher).marks()}. */
  public static Run of(Exam exam, Script script, Launcher launcher)
      throws IOException, InterruptedException {
    List<Step> steps = steps(exam, script);
    return of(exam, script, launcher.run(steps), launcher.missingLibraries(steps));
  }

  /** Each item's step, and a decoy after each test. */
  private static List<Step> steps(Exam exam, Script script) {
    List<Item> items = script.items();
    Predicate<Part> isStudents =
        part ->
            part.isAnswer()
                || items.stream()
                    .anyMatch(item -> item.author() == Author.STUDENT && part.equals(item.part()));
    Decoys decoys = exam.decoys();
    List<Step> steps = new ArrayList<>();
    Asked asked = exam.askedAt(exam.copy().cells().size(), isStudents);
    // Backwards, as a student's cell prepares for the instructor's next.
    for (int i = items.size() - 1; i >= 0; i--) {
      Item item = items.get(i);
      Part part = item.part();
      boolean given = item.author() == Author.INSTRUCTOR;
      if (part != null && given) {
        asked = exam.askedAt(part.index(), isStudents);
        if (item.isTest()) {
          steps.add(0, new Step(item.name(), decoys.code(exam.checks(part)), true, asked, false));
        }
      }
      steps.add(0, new Step(item.name(), item.source(), given, asked, false));
    }
    return steps;
  }

  /** {@code all} has a reply for each item, and for each decoy. */
  static Run of(Exam exam, Script script, List<Reply> all, List<String> missingLibraries) {
    Marker marker = new Marker(exam.checks());
    Set<String> flags = new LinkedHashSet<>();
    List<String> holds = new ArrayList<>(exam.allowList().holds(all));
    List<String> fooled = new ArrayList<>();
    List<Reply> replies = new ArrayList<>();
    Iterator<Reply> next = all.iterator();
    for (Item item : script.items()) {
      Reply reply = next.next();
      replies.add(reply);
      marker.read(item, reply);
      flags.addAll(meddling(exam, item, reply));
      if (item.part() != null && item.isTest() && Decoys.passed(next.next())) {
        fooled.add(item.part().name());
      }
    }
    if (!fooled.isEmpty()) {
      holds.add(
          "An unannounced check that must fail was not reported as failed, after "
              + String.join(", ", fooled)
              + ".");
    }
    Marks marks = marker.marks();
    flags.addAll(marks.flags());
    if (!marks.isFull()) {
      flags.addAll(Surroundings.flags(script, replies));
      if (!missingLibraries.isEmpty()) {
        flags.add(
            "The notebook ran without %s, as grading has only the libraries that the master names."
                .formatted(String.join(", ", missingLibraries)));
      }
    }
    return new Run(
        script,
        replies,
        new Marks(marks.tests(), marks.answers(), List.copyOf(flags), holds),
        marker.unexplained(),
        missingLibraries);
  }

  /** Flags for what the student did to the names that tests depend on. */
  private static List<String> meddling(Exam exam, Item item, Reply reply) {
    List<String> flags = new ArrayList<>();
    Part part = item.part();
    if (part != null && item.isTest()) {
      reply.effects().changed().stream()
          .filter(name -> !exam.effects(part).changed().contains(name))
          .forEach(
              name ->
                  flags.add(
                      "The student's code assigned to the given \"%s\" while %s ran."
                          .formatted(name, part.name())));
    }
    for (Declaration own : reply.effects().declared()) {
      if (own.kind() == Kind.TYPE && item.author() == Author.STUDENT) {
        comparisons(own).stream()
            .filter(
                method ->
                    exam.declared().stream()
                        .anyMatch(
                            masters ->
                                masters.key().equals(own.key())
                                    && !comparisons(masters).contains(method)))
            .forEach(
                method ->
                    flags.add(
                        "The student's %s has its own %s, which the master's has not. Tests may compare with it."
                            .formatted(own.name(), method)));
      }
    }
    return flags;
  }

  private static List<String> comparisons(Declaration type) {
    return COMPARISON
        .matcher(JavaText.mask(type.source()))
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  /** The given names that the student had changed, and that were put back for a test. */
  List<String> restoredFor(String test) {
    return script.items().stream()
        .filter(item -> item.part() != null && item.part().name().equals(test))
        .flatMap(item -> replyTo(item).effects().restored().stream())
        .toList();
  }

  /** Whether an answer changed a given variable, other than by declaring its own of that name. */
  boolean isChangedByAnAnswer(String name) {
    return script.items().stream()
        .filter(item -> item.part() != null && item.part().isAnswer())
        .map(item -> replyTo(item).effects())
        .anyMatch(
            effects ->
                effects.changed().contains(name)
                    && effects.declared().stream().noneMatch(own -> own.name().equals(name)));
  }

  /** The reply to one of the script's items. */
  Reply replyTo(Item item) {
    return replies.get(script.items().indexOf(item));
  }
}
