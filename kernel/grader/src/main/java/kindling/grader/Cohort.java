package kindling.grader;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kindling.grader.course.Roster;
import kindling.grader.course.Roster.Matches;
import kindling.grader.course.Student;
import kindling.grader.course.Work;
import kindling.grader.files.Sheet;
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
  private final List<Entry> toKeep = new ArrayList<>();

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
      absent.addAll(roster.match(present()).absent());
    }
  }

  /** An LMS's sheet writes a name one way and its download another, and a name can change. */
  private static boolean isSame(Entry entry, Student student) {
    Student known = entry.student();
    boolean hasSameId =
        !known.lmsId().isEmpty()
            && known.lmsId().equals(student.lmsId())
            && (known.lms() == Student.Lms.CANVAS || entry.standing() == Standing.MISSING)
            && student.lms() == Student.Lms.CANVAS;
    return hasSameId
        || (entry.source().isEmpty()
            ? Sheet.couldBe(known.name(), student.name())
            : Sheet.couldBe(known.name(), student.name())
                && Sheet.couldBe(student.name(), known.name()));
  }

  private List<Student> present() {
    return Stream.concat(handedIn.stream(), earlier.stream().map(Entry::student)).toList();
  }

  Matches matchIn(Roster roster) {
    return roster.match(present());
  }

  List<String> names() {
    return Stream.concat(present().stream(), absent.stream()).map(Student::name).toList();
  }

  /** How many rows have a submission that is not among today's. */
  long carried() {
    return earlier.stream().filter(entry -> entry.standing() != Standing.MISSING).count();
  }

  /** All of the work that is at hand. */
  List<Work> read(StudentCopy copy) {
    List<Work> works = new ArrayList<>();
    for (Student student : handedIn) {
      Work work = Work.read(student, copy);
      // Late files that hold no work must not take the place of work that came in time.
      Optional<Entry> inTime =
          register.all().stream()
              .filter(
                  entry ->
                      work.notebooks().isEmpty() && entry.student().name().equals(student.name()))
              .filter(entry -> !entry.notebooks().isEmpty() && !entry.source().equals(source))
              .findFirst();
      if (inTime.isPresent()) {
        Work kept = Work.read(inTime.get().handedIn(), copy);
        work.flags()
            .forEach(flag -> kept.flags().add(flag + " The work of an earlier run was kept."));
        works.add(kept);
      } else {
        works.add(work);
        Standing standing =
            !work.notebooks().isEmpty()
                ? Standing.GRADED
                : student.files().isEmpty() ? Standing.MISSING : Standing.UNREADABLE;
        toKeep.add(
            new Entry(
                student.with(List.of()),
                source,
                work.notebooks(),
                standing,
                work.flags(),
                Map.of(),
                0));
      }
    }
    earlier.stream()
        .filter(entry -> !entry.notebooks().isEmpty())
        .forEach(entry -> works.add(Work.read(entry.handedIn(), copy)));
    return works;
  }

  /** Those who have a row and no work at hand. */
  List<Entry> withoutWork() {
    return Stream.concat(
            earlier.stream().filter(entry -> entry.notebooks().isEmpty()),
            absent.stream()
                .map(
                    student ->
                        new Entry(student, "", Map.of(), Standing.MISSING, List.of(), Map.of(), 0)))
        .toList();
  }

  /** Keeps everyone for later runs. */
  void keep() throws IOException {
    for (Entry entry : Stream.concat(toKeep.stream(), withoutWork().stream()).toList()) {
      register.keep(entry);
    }
  }
}
