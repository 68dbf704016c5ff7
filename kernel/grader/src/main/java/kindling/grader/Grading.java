package kindling.grader;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import kindling.grader.course.Layout;
import kindling.grader.course.LmsSheet;
import kindling.grader.course.Roster;
import kindling.grader.course.Roster.Matches;
import kindling.grader.course.Student;
import kindling.grader.course.Submissions;
import kindling.grader.course.Upload;
import kindling.grader.course.Work;
import kindling.grader.files.Text;
import kindling.grader.kernel.Launcher;
import kindling.grader.kernel.Limits;
import kindling.grader.kernel.Reply;
import kindling.grader.marking.Exam;
import kindling.grader.marking.Examiner;
import kindling.grader.master.DataFolder;
import kindling.grader.master.Edition;
import kindling.grader.master.Master;
import kindling.grader.report.Grade;
import kindling.grader.report.Grade.Standing;
import kindling.grader.report.Gradebook;
import kindling.grader.report.Gradebook.Change;
import kindling.grader.report.Gradescope;
import kindling.grader.results.ManualMarks;
import kindling.grader.results.Progress;
import kindling.grader.results.ResultsFolder;
import org.jspecify.annotations.Nullable;

/**
 * Grades a class.
 *
 * @param installation the installed copy of Kindling
 * @param jobs how many submissions run at once
 * @param gradescope where to write results.json; all files are then one student's
 * @param deadline when to stop running cells, and report what there is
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
    Instant deadline,
    PrintStream log) {

  private static final String ON_GRADESCOPE = "submission";

  /** Writes every result, and returns the rows: {@code grading.run()}. */
  public List<Grade> run() throws IOException, InterruptedException {
    if (Files.exists(out) && Files.exists(submissions) && Files.isSameFile(out, submissions)) {
      throw new IOException(
          "--out is the folder of submissions, where results would be taken for students' work. Choose another.");
    }
    DataFolder data = master.data();
    Path dataPath = data == null ? null : data.path();
    List<Path> notWork = Stream.of(master.file(), out, dataPath).filter(Objects::nonNull).toList();
    try (Submissions files = Submissions.open(submissions, notWork)) {
      List<Student> students = students(files.entries());
      try (ResultsFolder results = new ResultsFolder(out, master)) {
        Roster people = roster != null ? roster : sheet != null ? sheet.roster() : null;
        // On Gradescope only the latest submission counts.
        String source = gradescope == null ? submissions.toRealPath().toString() : ON_GRADESCOPE;
        Cohort cohort = new Cohort(results.register(), source, students, people);
        // A mistake in it is better found now than after the whole class has run.
        results.manualMarks(cohort.names());
        List<Path> inputs =
            Stream.of(installation.resolve("jars"), dataPath).filter(Objects::nonNull).toList();
        List<String> code = master.code().stream().map(part -> part.cell().checksum()).toList();
        List<Graded> graded =
            gradeAll(cohort, results.progress(List.of(limits, confined, code), inputs));
        cohort.withoutWork().forEach(entry -> graded.add(Graded.of(entry, master)));
        return report(cohort, graded, results);
      }
    }
  }

  private List<Student> students(List<Upload> entries) throws IOException {
    if (gradescope != null) {
      return List.of(
          new Student(
              ON_GRADESCOPE,
              Student.Lms.NONE,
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

  private List<Graded> gradeAll(Cohort cohort, Progress progress)
      throws IOException, InterruptedException {
    try (Launcher launcher =
        new Launcher(installation, master, limits, confined ? secrets() : null)) {
      log.printf("Running the master%s.%n", confined ? ", confined" : "");
      Exam exam = Exam.of(master, launcher);
      launcher.stopAt(deadline);
      List<Work> works = cohort.read(exam.copy());
      Edition usual =
          Edition.commonTo(
              works.stream().flatMap(work -> work.notebooks().values().stream().limit(1)).toList());
      return gradeAll(works, new StudentGrader(new Examiner(exam, launcher), progress, usual));
    }
  }

  private List<Graded> gradeAll(List<Work> works, StudentGrader grader)
      throws InterruptedException {
    AtomicInteger done = new AtomicInteger();
    List<Callable<Graded>> tasks = new ArrayList<>();
    for (Work work : works) {
      Consumer<String> tell =
          what ->
              say(
                  "[%d/%d] %s: %s",
                  done.incrementAndGet(), works.size(), work.student().name(), what);
      tasks.add(() -> grader.grade(work, tell));
    }
    ExecutorService pool = Executors.newFixedThreadPool(jobs);
    List<Future<Graded>> futures = pool.invokeAll(tasks);
    pool.shutdown();
    List<Graded> results = new ArrayList<>();
    for (int i = 0; i < works.size(); i++) {
      try {
        results.add(futures.get(i).get());
      } catch (ExecutionException e) {
        Throwable cause = Objects.requireNonNull(e.getCause());
        String why =
            cause instanceof IOException
                ? String.valueOf(cause.getMessage())
                : "The grader failed: " + cause;
        Student student = works.get(i).student();
        say("%s needs attention. %s", student.name(), why);
        results.add(Graded.without(student, Standing.NEEDS_ATTENTION, List.of(why)));
      }
    }
    return results;
  }

  private List<Grade> report(Cohort cohort, List<Graded> graded, ResultsFolder results)
      throws IOException {
    Matches listed = roster == null ? null : cohort.matchIn(roster, Set.of());
    Matches inSheet = sheet == null ? null : cohort.matchIn(sheet.roster(), Set.of());
    graded.sort(Comparator.comparing(one -> Text.key(one.student().name())));
    // Read again, as the instructor may have been marking meanwhile.
    ManualMarks manual = results.manualMarks(cohort.names());
    List<Grade> grades = new ArrayList<>();
    for (Graded one : graded) {
      List<String> flags =
          Stream.of(listed, inSheet)
              .filter(Objects::nonNull)
              .map(matches -> matches.flags().get(one.student().name()))
              .filter(Objects::nonNull)
              .toList();
      grades.add(one.complete(master, manual, flags));
    }
    results.claim();
    cohort.keep();
    manual.save().forEach(warning -> say("%s", warning));
    if (sheet != null) {
      fill(sheet, cohort, grades);
    } else if (Files.exists(out.resolve("grades.csv"))
        && Files.deleteIfExists(out.resolve("upload.csv"))) {
      log.println("An earlier run's upload.csv was removed. Pass --sheet to make it again.");
    }
    if (gradescope != null) {
      Grade only =
          grades.stream()
              .filter(grade -> grade.student().equals(ON_GRADESCOPE))
              .findFirst()
              .orElseThrow();
      Gradescope.results(only, gradescope);
      // Gradescope shows this output to instructors alone.
      only.flags().forEach(flag -> say("Flag: %s", flag));
    }
    if (cohort.carried() > 0) {
      log.printf(
          "Rows kept from earlier submissions: %d. To drop one, delete it from grades.csv.%n",
          cohort.carried());
    }
    summarise(grades, new Gradebook(master, grades).write(out));
    return grades;
  }

  private void fill(LmsSheet lms, Cohort cohort, List<Grade> grades) throws IOException {
    Map<String, Double> scores = new LinkedHashMap<>();
    grades.stream()
        .filter(grade -> grade.standing() == Standing.GRADED)
        .forEach(grade -> scores.put(grade.student(), grade.score().orElse(0)));
    // Someone who handed nothing in has a grade if it was all given by hand.
    Matches matches = cohort.matchIn(lms.roster(), scores.keySet());
    Path target = out.resolve("upload.csv");
    int filled = lms.fill(matches.rows(), scores, master.points(), target);
    String points = Text.points(master.points());
    String outOf = Text.points(lms.outOf(master.points()));
    log.printf(
        "Grades in %s: %d%s.%n",
        target,
        filled,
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
    if (counts.containsKey(Standing.NEEDS_REVIEW)) {
      log.printf(
          "Held scores have a row in %s with the reason. Write release as its mark, or 0, then run this again.%n",
          out.resolve("marks.csv"));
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
