package kindling.grader;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import kindling.grader.course.Choice;
import kindling.grader.course.Layout;
import kindling.grader.course.LmsSheet;
import kindling.grader.course.ManualMarks;
import kindling.grader.course.Roster;
import kindling.grader.course.Roster.Matches;
import kindling.grader.course.Student;
import kindling.grader.course.Submissions;
import kindling.grader.course.Upload;
import kindling.grader.files.Text;
import kindling.grader.kernel.Launcher;
import kindling.grader.kernel.Limits;
import kindling.grader.kernel.Reply;
import kindling.grader.kernel.Step;
import kindling.grader.marking.Exam;
import kindling.grader.marking.Marks;
import kindling.grader.marking.Script;
import kindling.grader.master.Master;
import kindling.grader.report.Grade;
import kindling.grader.report.Grade.Standing;
import kindling.grader.report.Gradebook;
import kindling.grader.report.Gradebook.Change;
import kindling.grader.report.Gradescope;
import org.jspecify.annotations.Nullable;

/**
 * Grades a class.
 *
 * @param installation the installed copy of Kindling
 * @param jobs how many submissions run at once
 * @param gradescope where to write results.json; all files are then one student's
 */
public record Grading(
    Path installation,
    Path submissions,
    Master master,
    Path out,
    Limits limits,
    int jobs,
    boolean confined,
    @Nullable Roster roster,
    @Nullable LmsSheet sheet,
    @Nullable Path gradescope,
    PrintStream log) {

  /** Writes every result, and returns the rows: {@code grading.run()}. */
  public List<Grade> run() throws IOException, InterruptedException {
    // A mistake in these is better found now than after the whole class has run.
    manualMarks();
    Gradebook.scoresIn(out.resolve("grades.csv"));
    Path data = master.data();
    List<Path> notWork = Stream.of(master.file(), out, data).filter(Objects::nonNull).toList();
    try (Submissions files = Submissions.open(submissions, notWork)) {
      List<Student> students = students(files.entries());
      List<Path> inputs =
          Stream.of(installation.resolve("jars"), data).filter(Objects::nonNull).toList();
      List<String> code = master.code().stream().map(part -> part.cell().checksum()).toList();
      List<Object> settings = List.of(limits, confined, code);
      try (Progress progress = new Progress(out, settings, inputs);
          Launcher launcher =
              new Launcher(installation, master, limits, confined ? secrets() : null)) {
        log.printf("Running the master%s.%n", confined ? ", confined" : "");
        Exam exam = Exam.of(master, launcher);
        return report(students, gradeAll(students, exam, launcher, progress));
      }
    }
  }

  private ManualMarks manualMarks() throws IOException {
    return new ManualMarks(out.resolve("marks.csv"), master);
  }

  private List<Student> students(List<Upload> entries) throws IOException {
    if (gradescope != null) {
      return List.of(
          new Student(
              "submission",
              "",
              false,
              entries.stream().filter(file -> !file.name().isEmpty()).toList()));
    }
    List<Student> students =
        Layout.students(entries, master.file().toRealPath().toFile().getParentFile().getName());
    if (students.isEmpty()) {
      throw new IOException("There are no submissions in " + submissions + ".");
    }
    return students;
  }

  private List<Path> secrets() throws IOException {
    Path home = Path.of(System.getProperty("user.home"));
    return Stream.of(
            home,
            master.file().toRealPath().getParent(),
            submissions,
            out,
            installation.resolve("course"))
        .filter(Files::exists)
        .toList();
  }

  private List<Graded> gradeAll(
      List<Student> students, Exam exam, Launcher launcher, Progress progress)
      throws InterruptedException {
    AtomicInteger done = new AtomicInteger();
    List<Callable<Graded>> work = new ArrayList<>();
    for (Student student : students) {
      Consumer<String> tell =
          what ->
              say("[%d/%d] %s: %s", done.incrementAndGet(), students.size(), student.name(), what);
      work.add(() -> grade(student, exam, launcher, progress, tell));
    }
    ExecutorService pool = Executors.newFixedThreadPool(jobs);
    List<Future<Graded>> futures = pool.invokeAll(work);
    pool.shutdown();
    List<Graded> results = new ArrayList<>();
    for (int i = 0; i < students.size(); i++) {
      try {
        results.add(futures.get(i).get());
      } catch (ExecutionException e) {
        Throwable cause = Objects.requireNonNull(e.getCause());
        String why =
            cause instanceof IOException
                ? String.valueOf(cause.getMessage())
                : "The grader failed: " + cause;
        say("%s needs attention. %s", students.get(i).name(), why);
        results.add(Graded.without(students.get(i), Standing.NEEDS_ATTENTION, why));
      }
    }
    return results;
  }

  private Graded grade(
      Student student, Exam exam, Launcher launcher, Progress progress, Consumer<String> tell)
      throws IOException, InterruptedException {
    if (student.files().isEmpty()) {
      tell.accept("missing");
      return Graded.without(student, Standing.MISSING);
    }
    Choice choice;
    try {
      choice = Choice.of(student, exam.copy());
    } catch (IOException e) {
      tell.accept("unreadable. " + e.getMessage());
      return Graded.without(student, Standing.UNREADABLE, String.valueOf(e.getMessage()));
    }
    Script script = Script.of(exam.copy(), choice.notebook());
    List<Step> steps = exam.steps(script);
    List<Object> work = List.of(student.name(), steps);
    Marks kept = progress.find(work);
    Marks marks = kept != null ? kept : exam.mark(script, launcher.run(steps));
    if (kept == null) {
      progress.keep(work, marks);
    }
    tell.accept(
        "%s of %s from tests%s"
            .formatted(
                Text.points(marks.score()),
                Text.points(marks.points()),
                kept != null ? " (kept from an earlier run)" : ""));
    return Graded.of(student, script, marks, choice.flags());
  }

  private List<Grade> report(List<Student> students, List<Graded> results) throws IOException {
    Roster people = roster != null ? roster : sheet != null ? sheet.roster() : null;
    Matches listed = people == null ? null : people.match(students);
    Matches inSheet = sheet == null ? null : sheet.roster().match(students);
    if (listed != null) {
      listed.absent().forEach(student -> results.add(Graded.without(student, Standing.MISSING)));
    }
    results.sort(Comparator.comparing(result -> Text.key(result.student().name())));
    // Read again, as the instructor may have been marking meanwhile.
    ManualMarks manual = manualMarks();
    List<Grade> grades = new ArrayList<>();
    for (Graded result : results) {
      List<String> flags =
          Stream.of(listed, inSheet)
              .filter(Objects::nonNull)
              .map(matches -> matches.flags().get(result.student().name()))
              .filter(Objects::nonNull)
              .distinct()
              .toList();
      grades.add(result.complete(master.parts(), manual, flags));
    }
    manual.save().forEach(warning -> say("%s", warning));
    if (sheet != null && inSheet != null) {
      fill(sheet, inSheet, grades);
    }
    if (gradescope != null) {
      Gradescope.results(grades.get(0), gradescope);
    }
    summarise(grades, new Gradebook(master, grades).write(out));
    return grades;
  }

  private void fill(LmsSheet lms, Matches matches, List<Grade> grades) throws IOException {
    Map<String, Double> scores = new LinkedHashMap<>();
    grades.stream()
        .filter(grade -> grade.standing() == Standing.GRADED)
        .forEach(grade -> scores.put(grade.student(), grade.score().orElse(0)));
    Path target = out.resolve("upload.csv");
    int filled = lms.fill(matches.rows(), scores, master.points(), target);
    String points = Text.points(master.points());
    String outOf = Text.points(lms.outOf(master.points()));
    log.printf(
        "%s has the grades of %d of the %d students%s.%n",
        target,
        filled,
        grades.size(),
        points.equals(outOf)
            ? ""
            : ", scaled from %s points to the sheet's %s".formatted(points, outOf));
  }

  private void summarise(List<Grade> grades, List<Change> changes) {
    for (Change change : changes) {
      say(
          "Changed: %s, from %s to %s",
          change.student(), orNone(change.before()), orNone(change.after()));
    }
    Map<Standing, Long> counts =
        grades.stream().collect(groupingBy(Grade::standing, TreeMap::new, counting()));
    String tally =
        counts.entrySet().stream()
            .map(count -> count.getKey().label() + ": " + count.getValue())
            .collect(joining(", "));
    log.printf(
        "%s, flagged: %d%n",
        tally, grades.stream().filter(grade -> !grade.flags().isEmpty()).count());
    if (counts.containsKey(Standing.NEEDS_MARKING)) {
      log.printf(
          "Mark the written answers in %s, then run this again.%n", out.resolve("marks.csv"));
    }
    log.printf("See %s and %s.%n", out.resolve("grades.csv"), out.resolve("class.html"));
  }

  /** Students' text must not reach the terminal as control characters. */
  @FormatMethod
  private void say(String format, Object... values) {
    log.println(Reply.plain(format.formatted(values)));
  }

  private static String orNone(String score) {
    return score.isEmpty() ? "no score" : score;
  }
}
