"""What the instructor typed is never lost, and reaches the right student.

Most tests start from version-1/, a course that the first released Kindling graded.
"""

import shutil
import subprocess
import zipfile
from pathlib import Path

import nbformat
import pytest
from coursework import Results, answer, answered, cell, graded, notebook, rows, save, written

RIGHT = {
    "square": "long square(long n) { return n * n; }",
    "sign": "int sign(int n) { return n < 0 ? -1 : 1; }",
}


class Course:
    def __init__(self, installation, folder):
        self.installation = installation
        self.root = shutil.copytree(Path(__file__).parent / "version-1", folder / "course")
        self.out = self.root / "results"
        self.master = self.root / "source/hw1.ipynb"
        self.said = ""

    def run(self, submissions, *options, master=None, out="results"):
        command = ["grade", submissions, "--master", master or self.master, "--out", out, *options]
        done = self.installation.run(*command, cwd=self.root)
        self.said = done.stdout + done.stderr
        return done.returncode

    def grade(self, *arguments, **options):
        assert self.run(*arguments, **options) == 0, self.said
        return Results(self.root / options.get("out", "results"))

    def hand_in(self, path, **answers):
        released = nbformat.read(self.root / "release/hw1.ipynb", 4)
        save(answered(released, **{**RIGHT, **answers}), self.root / path)

    def files(self):
        return {path: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}


@pytest.fixture
def course(installation, tmp_path):
    return Course(installation, tmp_path)


def summary(results):
    return {name: (row["status"], row["score"]) for name, row in results.grades.items()}


@pytest.mark.long
def test_version_1_regrades_to_the_same_results(course):
    before = Results(course.out)
    after = course.grade("submissions", "--roster", "roster.csv")
    assert (after.grades, after.marks) == (before.grades, before.marks)
    assert [after.flags(name) for name in after.grades] == [
        before.flags(name) for name in after.grades
    ]
    assert "Très bien" in after.pages["00123"]


def test_late_work_and_overrides_join_a_folder_of_version_1(course):
    before = Results(course.out)
    course.hand_in("late/absent.ipynb", square="long square(long n) { return 4; }")
    (course.root / "late/étudiant.pdf").write_text("An apology")
    (course.out / "upload.csv").write_text("stale")
    (course.out / "marks.csv").chmod(0o640)
    before.edit_marks(
        {
            ("absent", "square_test"): {"mark": "1.5", "comment": "Nearly <right>."},
            ("étudiant", "sign_test"): {"mark": "3"},
            ("waiting", "why"): {"mark": "0"},
        }
    )
    for _ in range(2):
        after = course.grade("late")
        assert summary(after) == {
            "00123": ("graded", "7"),
            "absent": ("graded", "4.5"),
            "cut": ("unreadable", ""),
            "waiting": ("graded", "5"),
            "étudiant": ("graded", "3.5"),
        }
        assert after.pages["00123"] == before.pages["00123"]
        assert after.flags("waiting") == before.flags("waiting") != []
        assert "Nearly <right>." in after.pages["absent"]
        assert "not marked yet" not in after.pages["waiting"]
        assert "Say why." in after.pages["étudiant"]
    assert after.marks[0]["marker"] == "B"
    assert (course.out / "marks.csv").stat().st_mode & 0o777 == 0o640
    assert not (course.out / "upload.csv").exists()


def test_a_folder_takes_no_other_exercise_and_is_not_the_submissions(course):
    other = notebook(answer("cube", "int c = 8;"), graded("cube_test", 1, "assert c == 8;"))
    other.cells.append(written("why", 2, "Because."))
    before = course.files()
    assert course.run("submissions", master=save(other, course.root / "source/hw2.ipynb")) == 1
    assert "results of another exercise, hw1" in course.said
    assert course.files() == before
    assert course.run("submissions", out="submissions/.") == 1
    assert "--out is the folder of submissions" in course.said


@pytest.mark.long
def test_a_corrected_master_regrades_earlier_work_and_sends_changed_points_back(course):
    course.hand_in("first/ann.ipynb", square="long square(long n) { return 4; }", why="Signs.")
    course.hand_in("late/bo.ipynb")
    (course.root / "late/ann.pdf").write_text("An apology")
    course.grade("first", out="new").edit_marks({("ann", "why"): {"mark": "2", "comment": "Good"}})
    assert (course.root / "new").stat().st_mode & 0o777 == 0o700
    assert summary(course.grade("late", out="new")) == {
        "ann": ("graded", "5"),
        "bo": ("graded", "5"),
    }

    (course.root / "late/ann.pdf").unlink()
    master = answered(nbformat.read(course.master, 4), square_test="assertEquals(4, square(2));")
    cell(master, "why").metadata.nbgrader.points = 4
    save(master, course.master)
    after = course.grade("late", out="new")
    assert summary(after) == {"ann": ("needs marking", "5"), "bo": ("graded", "5")}
    assert after.grades["ann"]["square_test"] == "2"
    assert [(r["mark"], r["earlier_mark"], r["comment"]) for r in after.marks] == [
        ("", "2 of 2", "Good")
    ]


@pytest.mark.long
def test_the_first_command_again_does_not_undo_late_work(course):
    course.hand_in("first/ann.ipynb", square="long square(long n) { return 4; }")
    course.hand_in("late/ann.ipynb")
    shutil.copytree(course.root / "first", course.root / "again")
    scores = [
        course.grade(folder, out="new").grades["ann"]["score"]
        for folder in ["first", "late", "first", "again"]
    ]
    assert scores == ["3", "5", "5", "5"]
    (flag,) = Results(course.root / "new").flags("ann")
    assert flag.startswith("Of 2 copies") and "late/ann.ipynb was graded" in flag


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_marks_survive_libreoffice(course, tmp_path):
    answers = {
        "00123": "Déjà vu, 学生 😀",
        "2027001234567890123": "0.50",
        "2027-01-02": "=1+1",
        "many lines": "\n".join(f'line {n}; "quoted"' for n in range(2000)),
        "many words": "Très long. " * 9000,
    }
    for student, text in answers.items():
        course.hand_in(f"class/{student}.ipynb", why=text)
    first = course.grade("class", out="new")
    marks = course.root / "new/marks.csv"
    assert marks.read_bytes().startswith(b"\xef\xbb\xbf")
    keys = [(row["student"], "why") for row in first.marks]
    first.edit_marks({key: {"mark": "1.5", "comment": f"Bien à {key[0]}"} for key in keys})

    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    # With no dialog to ask in, LibreOffice has to be told the separator and the encoding.
    in_utf_8 = "Text - txt - csv (StarCalc):44,34,76"
    for steps in (
        [f"--infilter={in_utf_8}", "--convert-to", "xlsx", "--outdir", tmp_path, marks],
        ["--convert-to", f"csv:{in_utf_8}", "--outdir", marks.parent, tmp_path / "marks.xlsx"],
    ):
        subprocess.run(["soffice", profile, "--headless", *steps], check=True, capture_output=True)
    assert (
        "Déjà vu" in zipfile.ZipFile(tmp_path / "marks.xlsx").read("xl/sharedStrings.xml").decode()
    )
    assert "123" in [row["student"] for row in rows(marks)]

    after = course.grade("class", out="new")
    assert summary(after) == dict.fromkeys(answers, ("graded", "6.5"))
    assert len(after.marks) == len(answers)
    for student, text in answers.items():
        assert after.flags(student) == []
        assert f"Bien à {student}" in after.pages[student].replace("à '", "à ")
        assert text.strip() in after.pages[student]


@pytest.mark.long
def test_a_moodle_groups_grade_goes_to_its_members(course):
    course.hand_in("download/Team 1 Sparks_7_assignsubmission_file/hw1.ipynb")
    (course.root / "sheet.csv").write_text(
        "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade)\n"
        "Participant 3,A,Team 1: Sparks,,70.00,-\n"
        "Participant 7,B,Team 2,,70.00,-\n"
        "Participant 9,C,Team 1: Sparks,,70.00,-\n"
    )
    results = course.grade("download", "--sheet", "sheet.csv", out="new")
    assert [row["Grade"] for row in rows(course.root / "new/upload.csv")] == ["50", "", "50"]
    assert summary(results) == {"B_7": ("missing", ""), "Team 1 Sparks_7": ("graded", "5")}

    on_paper = "".join(f"B_7,{question},2\n" for question in ["square_test", "sign_test", "why"])
    (course.root / "new/marks.csv").write_text("student,question,mark\n" + on_paper)
    course.grade("download", "--sheet", "sheet.csv", out="new")
    assert [row["Grade"] for row in rows(course.root / "new/upload.csv")] == ["50", "60", "50"]
