package kindling.grader;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import kindling.grader.course.Roster;
import kindling.grader.course.Roster.Matches;
import kindling.grader.course.Student;
import kindling.grader.course.Student.Lms;
import kindling.grader.course.Work;
import kindling.grader.files.Notebook;
import kindling.grader.files.Sheet;
import kindling.grader.files.Text;
import kindling.grader.master.StudentCopy;
import kindling.grader.report.Grade.Standing;
import kindling.grader.results.Register;
import kindling.grader.results.Register.Entry;
import org.jspecify.annotations.Nullable;

/** Everyone who gets a row: today's submissions, those of earlier runs, and the absent. */
final class Cohort {
  private final Register register;
  private final String source;
  private final List<Student> handedIn;
  private final List<Entry> earlier = new ArrayList<>();
  private final List<Student> absent = new ArrayList<>();
  private final List<Entry> withWork = new ArrayList<>();
  private final List<Entry> withoutWork = new ArrayList<>();

  /**
   * Merges them.
   *
   * @param source the real path of today's submissions
   * @param roster decides anew who is absent; null to leave that as it was
   */
  Cohort(Register register, String source, List<Student> handedIn, @Nullable Roster roster) {
    this.register = register;
    this.source = source;
    this.handedIn = handedIn;
    for (Entry entry : register.all()) {
      if (handedIn.stream().noneMatch(student -> isSame(entry, student))
          && (roster == null || entry.standing() != Standing.MISSING)) {
        earlier.add(entry);
      }
    }
    if (roster != null) {
      absent.addAll(matchIn(roster, Set.of()).absent());
    }
  }

  /** Canvas's sheet writes a name one way and its download another, and a name can change. */
  private static boolean isSame(Entry entry, Student student) {
    Student known = entry.student();
    boolean hasSameId =
        student.lms() == Lms.CANVAS
            && known.lmsId().equals(student.lmsId())
            && (known.lms() == Lms.CANVAS || entry.standing() == Standing.MISSING);
    // A row with no work was read from a file that a spreadsheet may have saved.
    return hasSameId
        || (entry.notebooks().isEmpty()
            ? Sheet.couldBe(known.name(), student.name())
            : Text.key(known.name()).equals(Text.key(student.name())));
  }

  private Stream<Student> present() {
    return Stream.concat(handedIn.stream(), earlier.stream().map(Entry::student));
  }

  /** Matches those who are present, and any of the absent who are {@code wanted}. */
  Matches matchIn(Roster roster, Set<String> wanted) {
    return roster.match(
        Stream.concat(present(), absent.stream().filter(one -> wanted.contains(one.name())))
            .toList());
  }

  List<String> names() {
    return Stream.concat(present(), absent.stream()).map(Student::name).toList();
  }

  /** How many rows have a submission that is not among today's. */
  long carried() {
    return earlier.stream().filter(entry -> entry.standing() != Standing.MISSING).count();
  }

  /** All of the work that is at hand. Everyone else is then in {@link #withoutWork}. */
  List<Work> read(StudentCopy copy) {
    List<Work> works = new ArrayList<>();
    for (Student student : handedIn) {
      Work today = Work.read(student, copy);
      Entry known =
          register.all().stream().filter(entry -> isSame(entry, student)).findFirst().orElse(null);
      if (today.notebooks().isEmpty() && known != null && !known.scores().isEmpty()) {
        withoutWork.add(
            known.withFlag(
                "Today's files hold no notebook of this exercise, so the earlier scores stand."));
        continue;
      }
      Entry entry = merged(today, known);
      withWork.add(entry);
      works.add(Work.of(entry.student(), entry.notebooks(), entry.flags(), copy));
    }
    for (Entry entry : earlier) {
      if (entry.notebooks().isEmpty()) {
        withoutWork.add(entry);
      } else {
        works.add(Work.of(entry.student(), entry.notebooks(), entry.flags(), copy));
      }
    }
    absent.forEach(
        student ->
            withoutWork.add(
                new Entry(student, Map.of(), Standing.MISSING, List.of(), Map.of(), 0)));
    return works;
  }

  /** Work from each folder or zip is kept, so it does not matter in which order they are graded. */
  private Entry merged(Work today, @Nullable Entry known) {
    Map<String, Map<String, Notebook>> notebooks =
        new TreeMap<>(known == null ? Map.of() : known.notebooks());
    notebooks.remove(source);
    Student student = today.student();
    boolean late =
        student.late() || (!notebooks.isEmpty() && Objects.requireNonNull(known).student().late());
    if (!today.notebooks().isEmpty()) {
      notebooks.put(source, today.notebooks());
    }
    return new Entry(
        new Student(student.name(), student.lms(), student.lmsId(), late, List.of()),
        notebooks,
        !notebooks.isEmpty()
            ? Standing.GRADED
            : today.flags().isEmpty() ? Standing.MISSING : Standing.UNREADABLE,
        today.flags(),
        Map.of(),
        0);
  }

  List<Entry> withoutWork() {
    return withoutWork;
  }

  /** Keeps everyone for later runs. */
  void keep() throws IOException {
    for (Entry entry : Stream.concat(withWork.stream(), withoutWork.stream()).toList()) {
      register.keep(entry);
    }
  }
}
